package org.kegver.web.internal.issuer;

import java.io.IOException;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.bc.BcX509ExtensionUtils;
import org.kegver.internal.Bytes;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.pkix.AltNames;
import org.kegver.internal.pkix.Request;
import org.kegver.internal.pkix.SubjectKey;

/**
 * The extensions of the built-in CA's certificates. Of a request it takes the subject, the names
 * and the key, and nothing else.
 */
final class TlsProfile {
  private TlsProfile() {}

  /** Adds what the key is for, and its names. */
  static void addUse(
      X509v3CertificateBuilder builder, Request request, SubjectPublicKeyInfo key, CaChain chain)
      throws IOException, FormatException {
    Bytes names =
        request.names().isEmpty()
            ? AltNames.encode(ImpliedName.of(request.subject().text()).stream().toList())
            : request.names();
    // Clients look for a server's name among the alternative names alone.
    boolean server = !names.isEmpty() && chain.purposes().contains(KeyPurposeId.id_kp_serverAuth);
    FormatException.require(
        server || chain.purposes().contains(KeyPurposeId.id_kp_clientAuth),
        "the CA certifies only servers, and the request names no host");
    // A holder needs clientAuth to renew, and the service's own TLS does not hold a CA to its list.
    KeyPurposeId[] purposes =
        server
            ? new KeyPurposeId[] {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth}
            : new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth};
    int usage =
        KeyUsage.digitalSignature
            | (request.key() instanceof SubjectKey.Rsa ? KeyUsage.keyEncipherment : 0);
    builder
        .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
        .addExtension(Extension.keyUsage, true, new KeyUsage(usage))
        .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new BcX509ExtensionUtils().createSubjectKeyIdentifier(key));
    if (!names.isEmpty()) {
      builder.addExtension(
          Extension.subjectAlternativeName,
          AltNames.extension(request.subject().encoded(), names).critical(),
          GeneralNames.getInstance(names.toArray()));
    }
  }

  /** Adds where a client finds the issuer's certificate and its CRL. */
  static void addIssuer(
      X509v3CertificateBuilder builder, CaKey key, String certificateUrl, String crlUrl)
      throws IOException {
    DistributionPoint[] points = {
      new DistributionPoint(new DistributionPointName(new GeneralNames(uri(crlUrl))), null, null)
    };
    builder
        .addExtension(Extension.authorityKeyIdentifier, false, key.identifier())
        .addExtension(Extension.cRLDistributionPoints, false, new CRLDistPoint(points))
        .addExtension(
            Extension.authorityInfoAccess,
            false,
            new AuthorityInformationAccess(AccessDescription.id_ad_caIssuers, uri(certificateUrl)));
  }

  private static GeneralName uri(String url) {
    return new GeneralName(GeneralName.uniformResourceIdentifier, url);
  }
}
