package org.kegver.client.sibling;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;

/** The certificate of a running application. One thread at a time may read or renew it. */
public sealed interface KeptCertificate permits CertificateInFolder, CertificateInMemory {
  /**
   * How to get and renew the certificate.
   *
   * @param service null for the one that the folder remembers
   * @param code asked for only when the application enrolls
   * @param jwt asked for again for each renewal
   * @param margin as in {@link CertificateFolder.RenewalOptions}
   */
  record Terms(
      ClientContext context,
      @Nullable ServiceAddress service,
      Optional<Supplier<Credential.Bearer>> code,
      Optional<Supplier<Credential.Bearer>> jwt,
      KeyChoices choices,
      @Nullable Duration margin,
      boolean keepKey) {
    ServiceAddress requiredService() {
      if (service == null) {
        throw new InputException("the service's URL is needed to enroll; give it by ca(...)");
      }
      return service;
    }

    Credential firstCredential() {
      return jwt.or(() -> code)
          .orElseThrow(() -> new InputException("a code or a JWT is needed to enroll"))
          .get();
    }

    public Instant dueAt(Certificate certificate) {
      return RenewalRun.dueAt(certificate, margin);
    }
  }

  /** Enrolls, unless the folder has a valid certificate. */
  static KeptCertificate inFolder(Terms terms, Path folder) {
    return CertificateInFolder.open(terms, folder);
  }

  static KeptCertificate inMemory(Terms terms) {
    return new CertificateInMemory(terms);
  }

  /** The key in use. It is the same object until it has been renewed, by whichever process. */
  CertifiedKey current();

  /** Renews if forced, if that is due, or if the service asks for it. */
  void renew(boolean force);

  /** The service, with the TLS anchors that it has named. Any thread may ask. */
  ServiceAddress address();

  /** The CAs that have signed the service's unexpired certificates; empty if it is away. */
  static Optional<List<Certificate>> issuingCas(ClientContext context, ServiceAddress service) {
    return new HttpsCaller(context, service, new Credential.None())
        .getUnlessAway("/api/v1/ca/issuers")
        .map(answer -> IssuerList.read(answer, context.clock().instant()));
  }
}
