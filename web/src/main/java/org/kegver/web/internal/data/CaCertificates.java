package org.kegver.web.internal.data;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorResult;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.PKIXCertPathValidatorResult;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.KeyPurposeId;

/** CAs that the operator trusts for one purpose. */
public record CaCertificates(List<X509Certificate> clientCas) implements ClientTrust {
  /** Reads the files; a relative path starts at the data folder. */
  public static CaCertificates read(DataFolder folder, List<String> files) {
    return new CaCertificates(
        files.stream().flatMap(file -> folder.read(file, Pki::certificates).stream()).toList());
  }

  /** Whether a client's chain leads to one of these, now. */
  public boolean vouchFor(List<X509Certificate> chain) {
    return path(chain).isPresent();
  }

  /** The client's chain up to and with the one of these that it leads to now, if there is one. */
  public Optional<List<X509Certificate>> path(List<X509Certificate> chain) {
    List<X509Certificate> path =
        chain.stream().takeWhile(link -> !clientCas.contains(link)).toList();
    if (clientCas.isEmpty() || path.isEmpty() || !isForClients(chain.get(0))) {
      return Optional.empty();
    }
    try {
      X509Certificate anchor = validate(path, clientCas, Instant.now());
      return Optional.of(Stream.concat(path.stream(), Stream.of(anchor)).toList());
    } catch (GeneralSecurityException noPath) {
      return Optional.empty();
    }
  }

  /** Whether the certificate has no extended key usages, or clientAuth or any among them. */
  public static boolean isForClients(X509Certificate certificate) {
    try {
      List<String> purposes = certificate.getExtendedKeyUsage();
      return purposes == null
          || purposes.contains(KeyPurposeId.id_kp_clientAuth.getId())
          || purposes.contains(KeyPurposeId.anyExtendedKeyUsage.getId());
    } catch (CertificateParsingException unreadable) {
      return false;
    }
  }

  /** Validates a path by RFC 5280, and returns its anchor. Revocation is not checked. */
  public static X509Certificate validate(
      List<X509Certificate> path, List<X509Certificate> anchors, Instant now)
      throws GeneralSecurityException {
    PKIXParameters rules =
        new PKIXParameters(
            anchors.stream().map(ca -> new TrustAnchor(ca, null)).collect(Collectors.toSet()));
    rules.setRevocationEnabled(false);
    rules.setDate(Date.from(now));
    CertPathValidatorResult result =
        CertPathValidator.getInstance("PKIX")
            .validate(CertificateFactory.getInstance("X.509").generateCertPath(path), rules);
    return ((PKIXCertPathValidatorResult) result).getTrustAnchor().getTrustedCert();
  }
}
