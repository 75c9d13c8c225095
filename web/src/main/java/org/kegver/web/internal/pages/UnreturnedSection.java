package org.kegver.web.internal.pages;

import java.time.Instant;
import java.util.List;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.search.EnrollmentFilter;
import org.kegver.web.internal.search.UnreturnedKeys;
import org.springframework.stereotype.Component;

/** The overview's counts of verified keys whose certificate never came back. */
@Component
record UnreturnedSection(UnreturnedKeys keys) {
  List<Attention> lines(Instant now) {
    return keys.at(now).stream()
        .filter(overdue -> overdue.count() > 0)
        .map(UnreturnedSection::line)
        .toList();
  }

  private static Attention line(UnreturnedKeys.Overdue overdue) {
    boolean stepCa = overdue.filter() == EnrollmentFilter.STEP_CA_UNRETURNED;
    return new Attention(
        stepCa ? "plain" : "note",
        Text.count(overdue.count(), "verified key") + (stepCa ? " for step-ca" : " for another CA"),
        stepCa
            ? "step-ca does not show us what it issues, unless you hand it back."
            : "Hand the certificates back, singly or as the CA's export.",
        "/enrollments?only=" + overdue.filter() + "&to=" + overdue.lastDay());
  }
}
