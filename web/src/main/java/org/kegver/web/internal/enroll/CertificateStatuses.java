package org.kegver.web.internal.enroll;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.HexInput;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.stereotype.Component;

/** Tells a certificate's holder whether it is revoked, and whether to renew it early. */
@Component
public record CertificateStatuses(
    Ledger ledger,
    Decisions decisions,
    Revocations revocations,
    ParameterSets sets,
    Issuer issuer,
    RenewalLines lines,
    Requesters requesters,
    LostRevocations lost,
    RequesterProfiles profiles,
    UnprovedKeys unproved) {

  /** Takes the SHA-256 of the certificate, which only those who have seen it can know. */
  public Json of(String certificateHash) {
    ledger.requireIntact();
    String hash = HexInput.hash(certificateHash, "A certificate's hash");
    return lost.find(hash).map(this::ofLost).orElseGet(() -> ofEnrolled(hash));
  }

  private Json ofLost(LostRevocations.Entry entry) {
    return new Json()
        .put("status", "revoked")
        .put("revokedAt", entry.revokedAt())
        .put("reason", entry.reason())
        .put("owed", false)
        .put("renew", Optional.empty())
        .put("newKey", false);
  }

  private Json ofEnrolled(String hash) {
    EnrollmentRow row =
        decisions
            .withCertificate(hash)
            .filter(
                found -> found.route() != Route.IMPORT && !found.route().takesCertificatesBack())
            // Clients tell this from an unknown route by its words, so those must stay.
            .orElseThrow(() -> Refusal.notFound("certificate"));
    boolean revoked = row.revokedAt().isPresent();
    boolean distrusted =
        !revoked
            && row.origin()
                .filter(origin -> !sets.trusts(origin.parameters(), origin.verifiedAt()))
                .isPresent();
    return new Json()
        .put("status", revoked ? "revoked" : "good")
        .put("revokedAt", row.revokedAt())
        .put("reason", revoked ? revocations.reason(row.seq()) : Optional.empty())
        .put("owed", row.revocationOwed())
        .put("renew", revoked ? Optional.empty() : whyRenew(row, distrusted))
        .put("newKey", distrusted || (!revoked && needsProof(row)));
  }

  private boolean needsProof(EnrollmentRow row) {
    return row.origin().isEmpty() && unproved.mode(row.route(), row.requesterId()) == Mode.ENFORCE;
  }

  /** If a renewal is bound to fail, it is asked for early, so that the holder has time to act. */
  private Optional<String> whyRenew(EnrollmentRow row, boolean distrusted) {
    List<String> sentences = new ArrayList<>();
    // A flaw may mean that the key was stolen, so no other reason may hide it.
    lines.flaw(row).ifPresent(clause -> sentences.add("This certificate " + clause + "."));
    if (requesters.get(row.requesterId()).disabled()) {
      sentences.add("An administrator has disabled this certificate's requester.");
    } else if (profiles.isRemoved(row.requesterId())) {
      sentences.add("This certificate's profile is no longer in the service's settings.");
    } else if (distrusted) {
      sentences.add("The CA no longer trusts the parameters under which this key was made.");
    } else if (needsProof(row)) {
      sentences.add("This key was allowed without proof, and the CA now requires a verified one.");
    } else if (IssuingCas.id(decisions.certificateOf(row).chain())
        .filter(issuer::isPresentCa)
        .isEmpty()) {
      sentences.add("The CA that signed this certificate has been replaced.");
    }
    return sentences.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", sentences));
  }
}
