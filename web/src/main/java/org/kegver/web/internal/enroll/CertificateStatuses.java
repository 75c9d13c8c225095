package org.kegver.web.internal.enroll;

import java.time.Instant;
import java.util.Optional;
import org.kegver.web.internal.HexInput;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.stereotype.Component;

/** Tells a certificate's holder whether it is revoked, and whether to renew it early. */
@Component
public final class CertificateStatuses {
  /**
   * The status of a certificate.
   *
   * @param owed whether it is revoked, and its CA's CRL may still lack it
   * @param renew why the service wants a renewal now, as a sentence
   * @param newKey whether a renewal of the same key would be refused
   */
  public record Status(
      Optional<Instant> revokedAt,
      Optional<RevocationReason> reason,
      boolean owed,
      Optional<String> renew,
      boolean newKey) {}

  private final Requesters requesters;
  private final RenewalLines lines;
  private final Ledger ledger;
  private final Decisions decisions;
  private final Revocations revocations;
  private final ParameterSets sets;
  private final Issuer issuer;

  CertificateStatuses(
      Ledger ledger,
      Decisions decisions,
      Revocations revocations,
      ParameterSets sets,
      Issuer issuer,
      RenewalLines lines,
      Requesters requesters) {
    this.requesters = requesters;
    this.lines = lines;
    this.ledger = ledger;
    this.decisions = decisions;
    this.revocations = revocations;
    this.sets = sets;
    this.issuer = issuer;
  }

  /** Takes the SHA-256 of the certificate, which only those who have seen it can know. */
  public Status of(String certificateHash) {
    ledger.requireIntact();
    EnrollmentRow row =
        decisions
            .withCertificate(HexInput.hash(certificateHash, "A certificate's hash"))
            .filter(found -> found.route() != Route.IMPORT)
            .orElseThrow(() -> Refusal.notFound("certificate"));
    if (row.revokedAt().isPresent()) {
      return new Status(
          row.revokedAt(),
          revocations.reason(row.seq()),
          revocations.isOwed(row.seq()),
          Optional.empty(),
          false);
    }
    EnrollmentRow.Origin origin = row.origin().orElseThrow();
    boolean distrusted =
        sets.find(origin.parameters())
            .filter(set -> set.isTrustedAt(origin.verifiedAt()))
            .isEmpty();
    // If a renewal is bound to fail, ask for it early, so that the holder has time to act.
    Optional<String> renew = lines.flaw(row).map(clause -> "This certificate " + clause + ".");
    if (requesters.get(row.requesterId()).disabled()) {
      renew = Optional.of("An administrator has disabled this certificate's requester.");
    } else if (distrusted) {
      renew = Optional.of("The CA no longer trusts the parameters under which this key was made.");
    } else if (isFromEarlierCa(row)) {
      renew = Optional.of("The CA that signed this certificate has been replaced.");
    }
    return new Status(Optional.empty(), Optional.empty(), false, renew, distrusted);
  }

  private boolean isFromEarlierCa(EnrollmentRow row) {
    Optional<String> signer = IssuingCas.id(decisions.certificateOf(row).chain());
    return issuer.clientCas().stream()
        .map(IssuingCas::id)
        .map(Optional::of)
        .noneMatch(signer::equals);
  }
}
