package org.kegver.client.sibling;

import java.nio.file.Path;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;

/** What the service says of one certificate. Asking takes no credential, and so no password. */
sealed interface CertificateStatus {

  /** The service cannot be reached, or cannot answer just now. */
  record Away() implements CertificateStatus {}

  /** The service is there, but does not know the question. */
  record Unknown() implements CertificateStatus {}

  /** The service has no record of the certificate, as after a restore of an older backup. */
  record Lost() implements CertificateStatus {}

  /**
   * The certificate is not revoked.
   *
   * @param renew why the service wants a renewal now, if it does
   * @param newKey whether a renewal must not keep the key
   * @param anchors PEM of the service's TLS anchors, unless the service is too old to name any
   */
  record Good(Optional<String> renew, boolean newKey, Optional<String> anchors)
      implements CertificateStatus {}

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

    /** What the holder of this folder is told. */
    String advice(Path folder) {
      return "the certificate in %s %s; get a new code, and run `kegver enroll` on this folder"
          .formatted(folder, clause());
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
        .map(CertificateStatus::of)
        .orElseGet(Away::new);
  }

  static CertificateStatus of(ServiceAnswer answer) {
    if (answer.isUnknownCertificate()) {
      return new Lost();
    }
    return answer.status() == 200 ? read(answer.json()) : new Unknown();
  }

  private static String anchors(ServiceAddress service, String pem) {
    try {
      return pem.isEmpty() ? "" : ServiceAddress.trustedIn(Bytes.utf8(pem).toArray());
    } catch (FormatException e) {
      throw service.failure("sent TLS anchors that cannot be used: " + e.getMessage());
    }
  }

  private static CertificateStatus read(ServiceAnswer.Members json) {
    return switch (json.text("status")) {
      case "good" ->
          new Good(
              json.optionalText("renew"),
              json.flag("newKey"),
              json.optionalText("tlsAnchors").map(pem -> anchors(json.service(), pem)));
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
