package org.kegver.ca.sibling;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.ca.internal.keys.Blocklist;
import org.kegver.ca.internal.keys.WeakKeys;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/** Turns a verdict into a decision. */
public final class Rules {
  private static final String NO_REQUEST =
      "No PKCS#10 request reached KEGVER, so nothing shows how this key was made.";

  private record Objection(Code code, String reason) {}

  private final Blocklist blocklist;

  private Rules(Blocklist blocklist) {
    this.blocklist = blocklist;
  }

  /** Rules that also refuse the keys whose hashes are in these files and folders. */
  public static Rules withBlocklists(List<Path> lists) {
    return new Rules(Blocklist.read(lists));
  }

  /** The known weaknesses that show in a public key alone. */
  public static List<Finding> weaknesses(SubjectKey key) {
    return WeakKeys.check(key);
  }

  public int blocklistSize() {
    return blocklist.size();
  }

  /** Identifies the blocklists' contents in a record of the policy. */
  public Bytes blocklistDigest() {
    return blocklist.digest();
  }

  /** Decides on a request's file, given the report on it. */
  public Ruling apply(Mode mode, byte[] file, Report report) {
    Optional<Request> request = Request.tryRead(file);
    return apply(mode, request, request.map(Request::key), Optional.of(report));
  }

  /** Decides on the key that a CA is about to certify, which need not be that of the request. */
  public Ruling apply(
      Mode mode, Optional<Request> request, Optional<SubjectKey> key, Optional<Report> report) {
    List<Finding> findings = new ArrayList<>();
    key.flatMap(blocklist::find).ifPresent(findings::add);
    if (isPlain(report)) {
      key.map(WeakKeys::check).ifPresent(findings::addAll);
    }
    Optional<Objection> objection = objection(mode, request, key, report, findings);
    Optional<Receipt> receipt =
        objection.isEmpty() ? report.flatMap(Report::receipt) : Optional.empty();
    Ruling ruling =
        new Ruling(
            Optional.of(mode),
            objection.map(Objection::code).orElse(Code.ALLOWED),
            objection.map(Objection::reason).orElseGet(() -> whyAllowed(report)),
            request,
            report,
            key,
            List.copyOf(findings),
            receipt);
    return mode == Mode.AUDIT ? inAuditMode(ruling) : ruling;
  }

  /** What audit mode makes of a ruling of if-present mode. */
  public static Ruling inAuditMode(Ruling ruling) {
    String reason =
        ruling.isAllowed()
            ? ruling.reason()
            : "Allowed only because this profile is in audit mode; otherwise "
                + ruling.code()
                + ". "
                + ruling.reason();
    return new Ruling(
        Optional.of(Mode.AUDIT),
        Code.ALLOWED,
        reason,
        ruling.request(),
        ruling.report(),
        ruling.key(),
        ruling.findings(),
        ruling.receipt());
  }

  /** Audit mode finds the same objections as if-present, so its records preview that mode. */
  private static Optional<Objection> objection(
      Mode mode,
      Optional<Request> request,
      Optional<SubjectKey> key,
      Optional<Report> report,
      List<Finding> findings) {
    List<Finding> serious = findings.stream().filter(finding -> !finding.advisory()).toList();
    String weak =
        serious.stream().map(Finding::toString).collect(Collectors.joining(" "))
            + " Make a new key with `kegver request`.";
    if (serious.stream().anyMatch(finding -> finding.check().equals(Finding.BLOCKLIST))) {
      return Optional.of(new Objection(Code.BLOCKED_KEY, weak));
    }
    if (request.isPresent()
        && !request.map(read -> read.key().hash()).equals(key.map(SubjectKey::hash))) {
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
    if (!isPlain(report) && request.filter(Request::hasAlternativeKey).isPresent()) {
      return Optional.of(
          new Objection(
              Code.KEY_MISMATCH,
              "The request has an alternative key, which no transcript covers. Send a request with one key."));
    }
    return serious.isEmpty() ? Optional.empty() : Optional.of(new Objection(Code.WEAK_KEY, weak));
  }

  private static String whyAllowed(Optional<Report> report) {
    return isPlain(report)
        ? "Nothing shows how this key was made. This profile does not require it; enforce mode"
            + " would refuse it as not-verified."
        : report.orElseThrow().reason();
  }

  private static boolean isPlain(Optional<Report> report) {
    return report.map(found -> found.verdict() == Verdict.NO_TRANSCRIPT).orElse(true);
  }
}
