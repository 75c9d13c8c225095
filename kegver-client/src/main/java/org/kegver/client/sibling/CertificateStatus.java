package org.kegver.client.sibling;

import java.util.Optional;
import org.kegver.sibling.pkix.Certificate;

/** What the service says of one certificate. Asking takes no credential, and so no password. */
sealed interface CertificateStatus {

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
   * @param owed whether the CA's CRL may not list the certificate yet
   */
  record Revoked(String time, String reason, boolean owed) implements CertificateStatus {
    /** The time and reason, as a clause to follow the certificate's name in a message. */
    String clause() {
      return "was revoked at %s (%s)".formatted(time, reason);
    }
  }

  /**
   * Asks the service once, with a short timeout. This throws only for a permanent fault, such as a
   * wrong pin.
   */
  static CertificateStatus ask(
      ClientContext context, ServiceAddress service, Certificate certificate) {
    return new HttpsCaller(context, service, new Credential.None())
        .getUnlessAway("/api/v1/ca/status/" + certificate.encoded().sha256().hex())
        .map(answer -> answer.status() == 200 ? read(answer.json()) : new Unknown())
        .orElseGet(Away::new);
  }

  private static CertificateStatus read(ServiceAnswer.Members json) {
    return switch (json.text("status")) {
      case "good" -> new Good(json.optionalText("renew"), json.flag("newKey"));
      case "revoked" ->
          new Revoked(
              json.optionalText("revokedAt").orElse("an unknown time"),
              json.optionalText("reason").orElse("unspecified"),
              json.flag("owed"));
      default ->
          throw json.service()
              .failure("gave the certificate a status that this KEGVER does not know");
    };
  }
}
