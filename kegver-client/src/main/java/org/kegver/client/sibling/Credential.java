package org.kegver.client.sibling;

import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.PrivateKeys;

/** How a client authenticates to the service. */
public sealed interface Credential {

  /**
   * An enrollment code, an account's token or a JWT.
   *
   * @param jwtFile where a later run finds a fresh JWT
   */
  record Bearer(String secret, Optional<Path> jwtFile) implements Credential {
    public Bearer(String secret) {
      this(secret, Optional.empty());
    }

    /**
     * Checks the secret's form, so that a key or other file named by mistake is never sent.
     *
     * @param kind "code" or "token"
     */
    public static Bearer parse(String kind, String text) {
      String secret = text.replace('\u00a0', ' ').strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
      if (secret.isEmpty()) {
        throw new InputException("the " + kind + " is empty");
      }
      String prefix = "kgv_" + kind + "_";
      if (!secret.matches(prefix + "[\\w-]{1,200}")) {
        throw new InputException(
            "this is not a " + kind + ", which is one word that begins with " + prefix);
      }
      return new Bearer(secret);
    }

    @Override
    public String toString() {
      return "Bearer[secret]";
    }
  }

  /** A certificate for TLS. */
  record ClientCertificate(CertifiedKey key) implements Credential {}

  /** For the routes that anyone may call. */
  record None() implements Credential {}

  /** Reads a certificate and its key. An expired one is refused, as a server would only hang up. */
  static ClientCertificate read(ClientContext context, Path certificateFile, Path keyFile) {
    List<Certificate> certificates = context.read(certificateFile, ServerTrust::certificates);
    PrivateKey key =
        context.read(keyFile, file -> PrivateKeys.read(file, context::existingPassword));
    CertifiedKey own =
        FormatException.asInput(
            certificateFile + " and " + keyFile + ": ", () -> CertifiedKey.of(key, certificates));
    Instant end = own.certificate().notAfter();
    if (context.clock().instant().isAfter(end)) {
      throw new InputException(
          certificateFile + " expired at " + end + "; run `kegver enroll` with a new code");
    }
    return new ClientCertificate(own);
  }
}
