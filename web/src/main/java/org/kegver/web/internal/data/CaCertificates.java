package org.kegver.web.internal.data;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.stream.Collectors;

/** CAs that the operator trusts for one purpose. */
public record CaCertificates(List<X509Certificate> clientCas) implements ClientTrust {
  /** Reads the files; a relative path starts at the data folder. */
  public static CaCertificates read(DataFolder folder, List<String> files) {
    return new CaCertificates(
        files.stream().flatMap(file -> folder.read(file, Pki::certificates).stream()).toList());
  }

  /** Whether a client's chain leads to one of these, now. */
  public boolean vouchFor(List<X509Certificate> chain) {
    List<X509Certificate> path =
        chain.stream().takeWhile(link -> !clientCas.contains(link)).toList();
    if (clientCas.isEmpty() || path.isEmpty()) {
      return false;
    }
    try {
      validate(path, clientCas, Instant.now());
      return true;
    } catch (GeneralSecurityException noPath) {
      return false;
    }
  }

  /** Validates a path to one of the anchors by RFC 5280. Revocation is not checked. */
  public static void validate(
      List<X509Certificate> path, List<X509Certificate> anchors, Instant now)
      throws GeneralSecurityException {
    PKIXParameters rules =
        new PKIXParameters(
            anchors.stream().map(ca -> new TrustAnchor(ca, null)).collect(Collectors.toSet()));
    rules.setRevocationEnabled(false);
    rules.setDate(Date.from(now));
    CertPathValidator.getInstance("PKIX")
        .validate(CertificateFactory.getInstance("X.509").generateCertPath(path), rules);
  }
}
