package org.kegver.cli.internal.remote;

import java.util.Optional;
import org.kegver.sibling.pkix.Certificate;
import tools.jackson.databind.JsonNode;

/** What the service says of one certificate. Asking takes no credential, and so no password. */
public sealed interface CertificateStatus {

  /** The service cannot be reached, or cannot answer just now. */
  record Away() implements CertificateStatus {}

  /** The service is there, but does not know the certificate or the question. */
  record Unknown() implements CertificateStatus {}

  /**
   * The certificate is not revoked.
   *
   * @param renew why the service wants a renewal now, if it does
   * @param newKey whether a renewal must not keep the key
   */
  record Good(Optional<String> renew, boolean newKey) implements CertificateStatus {}

  /**
   * The certificate is revoked.
   *
   * @param reason its name in RFC 5280
   * @param owed whether its CA's CRL may still lack it
   */
  record Revoked(String time, String reason, boolean owed) implements CertificateStatus {
    /** A predicate, to follow the certificate's name. */
    public String clause() {
      return "was revoked at %s (%s)".formatted(time, reason);
    }
  }

  /**
   * Asks once, and briefly.
   *
   * @throws org.kegver.protocols.sibling.failure.PeerException for a fault that no waiting will
   *     cure, such as a server that is not the pinned one
   */
  static CertificateStatus ask(Client anonymous, Certificate certificate) {
    return anonymous
        .getUnlessAway("/api/v1/ca/status/" + certificate.encoded().sha256().hex())
        .map(answer -> answer.status() == 200 ? read(answer, anonymous.peer()) : new Unknown())
        .orElseGet(Away::new);
  }

  private static CertificateStatus read(Answer answer, Peer peer) {
    JsonNode json = answer.json();
    return switch (answer.text(json, "status")) {
      case "good" -> new Good(answer.optionalText(json, "renew"), answer.flag(json, "newKey"));
      case "revoked" ->
          new Revoked(
              answer.optionalText(json, "revokedAt").orElse("an unknown time"),
              answer.optionalText(json, "reason").orElse("unspecified"),
              answer.flag(json, "owed"));
      default -> throw peer.failure("gave the certificate a status that this KEGVER does not know");
    };
  }
}
