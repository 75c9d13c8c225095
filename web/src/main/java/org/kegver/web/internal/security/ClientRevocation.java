package org.kegver.web.internal.security;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertStore;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.Extension;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.CaCertificates;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/**
 * Checks another CA's client certificate, and each intermediate above it, against its issuer's CRL.
 * A check may wait for the network, so it must not run under the ledger's lock.
 */
@Component
final class ClientRevocation {
  private static final int MAX_URLS = 3;

  private final List<CrlFile> files;
  private final List<X509Certificate> exempt;
  private final CrlDownloads downloads;
  private final Clock clock;

  ClientRevocation(ClientCrlSettings settings, DataFolder folder, Clock clock) {
    this.files = settings.files().stream().map(folder::file).map(CrlFile::new).toList();
    this.exempt = CaCertificates.read(folder, settings.exemptCas()).clientCas();
    this.downloads = new CrlDownloads(settings, clock);
    this.clock = clock;
  }

  /**
   * Refuses unless no certificate is revoked. It begins at the top, so that no address from a
   * revoked CA is called.
   *
   * @param path already validated, from the client's certificate to the trusted CA's
   */
  void check(List<X509Certificate> path) {
    for (int place = path.size() - 2; place >= 0; place--) {
      checkLink(path.get(place), path.get(place + 1), place == 0);
    }
  }

  private void checkLink(X509Certificate certificate, X509Certificate ca, boolean isClient) {
    String which =
        isClient ? "The client certificate" : "The certificate of the CA " + name(certificate);
    List<X509CRL> given =
        files.stream()
            .flatMap(file -> file.crls().stream())
            .filter(crl -> crl.getIssuerX500Principal().equals(ca.getSubjectX500Principal()))
            .toList();
    // Java heeds only one CRL of several, so each is tried alone.
    boolean isCleared = false;
    for (X509CRL crl : given) {
      isCleared |= clears(crl, certificate, ca, which);
    }
    byte[] points = certificate.getExtensionValue(Extension.cRLDistributionPoints.getId());
    List<String> urls =
        Stream.ofNullable(points)
            .flatMap(value -> Pki.crlUrls(ASN1OctetString.getInstance(value).getOctets()).stream())
            .filter(url -> url.matches("(?i)https?://.*"))
            .limit(MAX_URLS)
            .toList();
    for (int i = 0; i < urls.size() && !isCleared; i++) {
      Optional<X509CRL> crl = downloads.newest(urls.get(i), ca);
      isCleared = crl.isPresent() && clears(crl.orElseThrow(), certificate, ca, which);
    }
    if (isCleared) {
      return;
    }
    if (!given.isEmpty() || !urls.isEmpty()) {
      throw Refusal.unavailable(
          "crl-unavailable",
          "%s cannot be checked for revocation: the service has no current CRL of %s that covers it."
              .formatted(which, name(ca)),
          CrlDownloads.RETRY);
    }
    if (!exempt.contains(ca) || points != null) {
      throw refusal(
          "%s names no CRL that HTTP can fetch. The service's operator must give the CRL of %s in kegver.client-crls.files, or exempt a CA that has none."
              .formatted(which, name(ca)));
    }
  }

  /**
   * Whether the CRL is the CA's, is current and covers the certificate. Throws if it lists it. Java
   * gets no PKIXRevocationChecker, with which it would fetch CRLs itself, without our limits.
   */
  private boolean clears(
      X509CRL crl, X509Certificate certificate, X509Certificate ca, String which) {
    try {
      PKIXParameters rules = new PKIXParameters(Set.of(new TrustAnchor(ca, null)));
      rules.setRevocationEnabled(true);
      rules.setDate(Date.from(clock.instant()));
      rules.addCertStore(
          CertStore.getInstance("Collection", new CollectionCertStoreParameters(List.of(crl))));
      CertPathValidator.getInstance("PKIX")
          .validate(
              CertificateFactory.getInstance("X.509").generateCertPath(List.of(certificate)),
              rules);
      // Java passes a revocation that is dated ahead of this clock.
      if (!crl.isRevoked(certificate)) {
        return true;
      }
    } catch (GeneralSecurityException e) {
      if (!(e instanceof CertPathValidatorException failure
          && failure.getReason() == CertPathValidatorException.BasicReason.REVOKED)) {
        return false;
      }
    }
    throw refusal(which + " has been revoked by " + name(ca) + ".");
  }

  private static String name(X509Certificate certificate) {
    return Text.quote(certificate.getSubjectX500Principal().getName());
  }

  private static Refusal refusal(String detail) {
    return new Refusal(HttpStatus.UNAUTHORIZED, "bad-credentials", detail);
  }
}
