package org.kegver.ca.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.ca.internal.keys.Blocklist;
import org.kegver.ca.internal.keys.Finding;
import org.kegver.ca.internal.keys.WeakKeys;

/** Turns a verdict into a decision. */
public record Rules(Blocklist blocklist) {
  private static final String NO_REQUEST =
      "No PKCS#10 request reached KEGVER, so nothing shows how this key was made.";

  private record Objection(Code code, String reason) {}

  /** The report is that on the enrollment's request, if it has one. */
  public Ruling apply(Mode mode, Enrollment enrollment, Optional<Report> report) {
    List<Finding> findings = new ArrayList<>();
    enrollment.key().flatMap(blocklist::find).ifPresent(findings::add);
    if (isPlain(report)) {
      enrollment.key().map(WeakKeys::check).ifPresent(findings::addAll);
    }
    Optional<Objection> objection = objection(mode, enrollment, report, findings);
    Optional<Receipt> receipt =
        objection.isEmpty() ? report.flatMap(Report::receipt) : Optional.empty();
    Code code =
        mode == Mode.AUDIT ? Code.ALLOWED : objection.map(Objection::code).orElse(Code.ALLOWED);
    return new Ruling(
        Optional.of(mode),
        code,
        reason(mode, report, objection),
        report,
        enrollment.key(),
        List.copyOf(findings),
        receipt);
  }

  /** Audit mode objects as if-present does, so that its records show what that would refuse. */
  private static Optional<Objection> objection(
      Mode mode, Enrollment enrollment, Optional<Report> report, List<Finding> findings) {
    List<Finding> serious = findings.stream().filter(finding -> !finding.advisory()).toList();
    String weak =
        serious.stream().map(Finding::toString).collect(Collectors.joining(" "))
            + " Make a new key with `kegver request`.";
    if (serious.stream().anyMatch(Finding::isBlocked)) {
      return Optional.of(new Objection(Code.BLOCKED_KEY, weak));
    }
    if (enrollment.hasOtherKey()) {
      return Optional.of(
          new Objection(
              Code.KEY_MISMATCH,
              "The CA was about to certify another key than the request's, as happens when it has"
                  + " an old request stored for this user. Ask the CA's operator to remove that."));
    }
    if (!report.map(Report::isOk).orElse(false) && (mode == Mode.ENFORCE || !isPlain(report))) {
      String reason =
          report
              .map(Report::reason)
              .orElse(
                  NO_REQUEST
                      + " Send a request from `kegver request`, by a way that the CA gates.");
      return Optional.of(new Objection(Code.NOT_VERIFIED, reason));
    }
    // A Receipt would seem to vouch for both keys.
    if (!isPlain(report) && enrollment.hasAlternativeKey()) {
      return Optional.of(
          new Objection(
              Code.KEY_MISMATCH,
              "The request has an alternative key, which no transcript covers. Send a request with one key."));
    }
    return serious.isEmpty() ? Optional.empty() : Optional.of(new Objection(Code.WEAK_KEY, weak));
  }

  private static String reason(Mode mode, Optional<Report> report, Optional<Objection> objection) {
    if (objection.isPresent()) {
      Objection found = objection.orElseThrow();
      return mode == Mode.AUDIT
          ? "Allowed only because this profile is in audit mode; otherwise "
              + found.code()
              + ". "
              + found.reason()
          : found.reason();
    }
    return isPlain(report)
        ? "Nothing shows how this key was made. This profile does not require it; enforce mode"
            + " would refuse it as not-verified."
        : report.orElseThrow().reason();
  }

  private static boolean isPlain(Optional<Report> report) {
    return report.map(found -> found.verdict() == Verdict.NO_TRANSCRIPT).orElse(true);
  }
}
