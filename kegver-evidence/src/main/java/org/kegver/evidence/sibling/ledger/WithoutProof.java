package org.kegver.evidence.sibling.ledger;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;

/**
 * Why the service allowed a key that nothing proves, as the decision's row records it.
 *
 * @param mode what the decision's policy has for the route and the profile
 * @param profile the requester's
 * @param objection the code with which if-present mode would have refused it
 * @param fallback whether its requester, or one of its names, had a verified key before
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record WithoutProof(
    String mode, Optional<String> profile, Optional<String> objection, boolean fallback) {
  /** Whether the verifier reached the request's signature, and found it good. */
  public static boolean isSigned(Report report) {
    return report.checks().stream()
        .anyMatch(
            check ->
                check.id().equals("request-signature") && check.outcome() == Report.Outcome.PASSED);
  }

  /** The code with which the next stricter mode would have refused it. */
  public Optional<String> nextRefusal() {
    return mode.equals(Mode.AUDIT.toString())
        ? objection
        : Optional.of(Code.NOT_VERIFIED.toString());
  }
}
