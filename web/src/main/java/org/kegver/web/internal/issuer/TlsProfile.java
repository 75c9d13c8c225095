package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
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
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * The extensions of the built-in CA's certificates. Only the subject, the names and the key are
 * taken from the request.
 */
final class TlsProfile {
  private TlsProfile() {}

  /** Adds what the key is for, and its names. */
  static void addUse(
      X509v3CertificateBuilder builder, Issuer.Order order, SubjectPublicKeyInfo key, CaChain chain)
      throws IOException, FormatException {
    Request request = order.request();
    Bytes names = AltName.encode(Names.of(request).withImpliedName().altNames());
    Profile profile = order.profile().orElse(null);
    boolean rsa = request.key() instanceof SubjectKey.Rsa;
    KeyPurposeId[] purposes =
        profile == null ? usualPurposes(names, chain) : purposes(profile, Names.of(request), chain);
    // RFC 3279 and RFC 5480 say which usages each type of key can have.
    int possible =
        KeyUsage.digitalSignature
            | KeyUsage.nonRepudiation
            | (rsa ? KeyUsage.keyEncipherment | KeyUsage.dataEncipherment : KeyUsage.keyAgreement);
    int usage =
        possible
            & (profile == null
                ? KeyUsage.digitalSignature | KeyUsage.keyEncipherment
                : usage(profile));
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
          request.subject().isEmpty(),
          GeneralNames.getInstance(names.toArray()));
    }
  }

  /** The purposes of a certificate without a profile. */
  private static KeyPurposeId[] usualPurposes(Bytes names, CaChain chain) throws FormatException {
    // Clients look for a server's name among the alternative names alone.
    boolean server = !names.isEmpty() && chain.purposes().contains(KeyPurposeId.id_kp_serverAuth);
    FormatException.require(
        server || chain.purposes().contains(KeyPurposeId.id_kp_clientAuth),
        "the CA certifies only servers, and the request names no host");
    return server
        ? new KeyPurposeId[] {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth}
        : new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth};
  }

  private static KeyPurposeId[] purposes(Profile profile, Names names, CaChain chain)
      throws FormatException {
    KeyPurposeId[] purposes =
        profile.purposesFor(names).stream()
            .map(oid -> KeyPurposeId.getInstance(new ASN1ObjectIdentifier(oid)))
            .filter(chain::allows)
            .toArray(KeyPurposeId[]::new);
    FormatException.require(
        purposes.length > 0,
        "the CA's certificate allows no usage of the profile " + profile.name());
    return purposes;
  }

  /** Bouncy Castle counts the bits of the first byte from its top. */
  private static int usage(Profile profile) {
    return IntStream.range(0, Byte.SIZE)
        .filter(profile::sets)
        .map(bit -> KeyUsage.digitalSignature >> bit)
        .sum();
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
