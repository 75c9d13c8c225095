package org.kegver.web.internal.pages;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.search.EnrollmentSearch;

/**
 * A line of a list of enrollments.
 *
 * @param expires empty without a certificate
 */
record EnrollmentLine(
    long id,
    String time,
    String subject,
    String sans,
    EnrollmentKind kind,
    String verdict,
    String serial,
    String expires,
    List<PageText.Badge> marks) {
  private static final int MAX_SANS = 5;

  static EnrollmentLine of(EnrollmentSearch.Hit hit) {
    EnrollmentRow row = hit.row();
    return new EnrollmentLine(
        row.seq(),
        PageText.time(row.decidedAt()),
        PageText.subject(row.subject()),
        sans(hit.sans()),
        EnrollmentKind.of(row),
        row.isRenewal() ? "renewal" : row.verdict().orElse("no request"),
        row.certificate().map(EnrollmentRow.Issued::serial).orElse(""),
        row.certificate().map(one -> day(one.notAfter())).orElse(""),
        marks(hit));
  }

  /** The first few, and how many more there are. */
  static String sans(List<String> all) {
    return all.stream().limit(MAX_SANS).map(Text::printable).collect(Collectors.joining(", "))
        + (all.size() > MAX_SANS ? " and " + (all.size() - MAX_SANS) + " more" : "");
  }

  static String day(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
  }

  /** The badges for an enrollment's state, and for any compromise, flag or distrust. */
  static List<PageText.Badge> marks(EnrollmentSearch.Hit hit) {
    EnrollmentRow row = hit.row();
    List<PageText.Badge> marks = new ArrayList<>();
    if (row.revocationOwed() || row.revokedAt().isPresent()) {
      marks.add(new PageText.Badge("bad", row.revocationOwed() ? "Revocation owed" : "Revoked"));
    } else {
      marks.add(
          new PageText.Badge(
              "plain",
              switch (row.state()) {
                case REFUSED -> row.decision();
                case PENDING -> "Awaiting issuer";
                case FAILED -> "Issuer refused";
                case HANDED_OVER -> "Left to the CA";
                case ISSUED -> hit.expired() ? "Expired" : "Issued";
              }));
    }
    if (hit.compromised()) {
      marks.add(new PageText.Badge("bad", "Compromised"));
    }
    if (row.flagged()) {
      marks.add(new PageText.Badge("bad", "Flagged"));
    }
    if (hit.distrusted()) {
      marks.add(new PageText.Badge("bad", "Distrusted"));
    }
    return marks;
  }
}
