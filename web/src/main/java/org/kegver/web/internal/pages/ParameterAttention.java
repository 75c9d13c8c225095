package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.params.Succession;
import org.springframework.stereotype.Component;

/** The overview's warnings about parameters that are missing, ending or distrusted. */
@Component
record ParameterAttention(ParameterSets sets, Clock clock) {
  private static final Duration EXPIRY_WARNING = Duration.ofDays(180);

  List<Attention> items(String link) {
    List<Attention> items = new ArrayList<>();
    Instant now = clock.instant();
    Succession succession = sets.succession();
    Optional<Instant> end = succession.currentAt(now).map(set -> set.parameters().notAfter());
    Optional<Succession.Takeover> next = succession.next(now);
    next.ifPresent(coming -> items.add(takeover(coming, link)));
    if (end.isEmpty()) {
      String note =
          succession.isJointOnly()
              ? "Nobody can make a new key until an administrator installs the result of a new joint setup. The service makes no parameters alone."
              : "Nobody can make a new key until an administrator rotates them.";
      items.add(new Attention("bad", "No current parameters", note, link));
    } else if (succession.isJointOnly()) {
      succession
          .deadline(now)
          .filter(deadline -> !now.isBefore(deadline.askFrom()))
          .ifPresent(deadline -> items.add(ceremony(deadline, now, link)));
    } else if (next.isEmpty() && end.orElseThrow().isBefore(now.plus(EXPIRY_WARNING))) {
      items.add(
          new Attention(
              "note",
              "Parameters expire in " + timeLeft(now, end.orElseThrow()),
              "An administrator should rotate them.",
              link));
    }
    for (ParameterSets.Stored set : sets.all()) {
      set.distrustedFrom()
          .ifPresent(from -> items.add(distrusted(set.parameters().fingerprint(), from)));
    }
    return items;
  }

  private static Attention takeover(Succession.Takeover next, String link) {
    return new Attention(
        "note",
        "New parameters take over at " + PageText.time(next.at()),
        "Before then, give the set %s to your plugins and auditors, and to clients that pin parameters."
            .formatted(next.set().parameters().fingerprint().substring(0, 12)),
        link);
  }

  private static Attention ceremony(Succession.Deadline deadline, Instant now, String link) {
    boolean urgent = !now.isBefore(deadline.urgentFrom());
    return new Attention(
        urgent ? "bad" : "note",
        urgent
            ? "Enrollment stops in " + timeLeft(now, deadline.end())
            : "The next joint setup is due",
        "Run a joint setup with your witness, and install its result before %s. The service makes no parameters alone."
            .formatted(PageText.time(deadline.end())),
        link);
  }

  private static String timeLeft(Instant now, Instant end) {
    long days = Duration.between(now, end).toDays();
    return days == 0 ? "less than a day" : Text.count(days, "day");
  }

  private static Attention distrusted(String fingerprint, Instant from) {
    return new Attention(
        "bad",
        "Distrusted parameters",
        "Keys verified under "
            + fingerprint.substring(0, 12)
            + " from "
            + PageText.time(from)
            + ".",
        "/enrollments?distrusted=" + fingerprint);
  }
}
