package org.kegver.web.internal.issuer;

import static org.kegver.sibling.base.FormatException.require;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.CaCertificates;

/**
 * The built-in CA's certificate chain, its own first, with the checks that ordinary clients make. A
 * failed check throws a {@link FormatException} whose message is a clause.
 */
record CaChain(List<X509Certificate> certificates) {
  private static final int MIN_RSA_BITS = 2048;
  private static final int MIN_EC_BITS = 256;
  private static final int KEY_CERT_SIGN = 5;
  private static final int CRL_SIGN = 6;
  private static final List<KeyPurposeId> TLS =
      List.of(KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth);

  X509Certificate own() {
    return certificates.get(0);
  }

  /** The earliest expiry among the certificates. */
  Instant end() {
    return Collections.min(certificates.stream().map(ca -> ca.getNotAfter().toInstant()).toList());
  }

  /** The checks whose result does not change with the time. */
  void checkFit() throws FormatException {
    for (int place = 0; place < certificates.size(); place++) {
      try {
        checkLink(place);
      } catch (FormatException e) {
        throw new FormatException(name(certificates.get(place)) + " " + e.getMessage());
      }
    }
    require(
        hasUsage(own(), CRL_SIGN),
        name(own()) + " lacks the key usage cRLSign, so clients would reject its CRL");
    require(
        !purposes().isEmpty(),
        "the extended key usages in it allow neither serverAuth nor clientAuth");
  }

  void checkValidAt(Instant now) throws FormatException {
    for (X509Certificate ca : certificates) {
      Instant start = ca.getNotBefore().toInstant();
      Instant end = ca.getNotAfter().toInstant();
      require(!now.isBefore(start), name(ca) + " is not valid before " + start);
      require(now.isBefore(end), name(ca) + " expired at " + end);
    }
  }

  /** The TLS purposes that every CA in the chain allows. OpenSSL enforces a CA's own list. */
  List<KeyPurposeId> purposes() {
    return TLS.stream().filter(this::allows).toList();
  }

  boolean allows(KeyPurposeId purpose) {
    return certificates.stream().allMatch(ca -> allows(ca, purpose));
  }

  /** Validates a new certificate's path by RFC 5280, as a client would. */
  void checkPath(Bytes der, Instant now) throws FormatException {
    X509Certificate top = certificates.get(certificates.size() - 1);
    try {
      X509Certificate leaf =
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(der.toArray()));
      List<X509Certificate> path = new ArrayList<>(List.of(leaf));
      path.addAll(certificates.subList(0, certificates.size() - 1));
      CaCertificates.validate(path, List.of(top), now);
      // Java does not apply the name constraints of a trust anchor, and other clients do.
      byte[] constraints = top.getExtensionValue(Extension.nameConstraints.getId());
      if (constraints != null) {
        X509CertSelector permitted = new X509CertSelector();
        permitted.setNameConstraints(ASN1OctetString.getInstance(constraints).getOctets());
        require(permitted.match(leaf), "it has a name outside the CA's name constraints");
      }
    } catch (GeneralSecurityException | IOException e) {
      throw new FormatException(Text.printable(String.valueOf(e.getMessage())));
    }
  }

  private void checkLink(int place) throws FormatException {
    X509Certificate ca = certificates.get(place);
    boolean isLast = place == certificates.size() - 1;
    boolean isRoot = isLast && isSignedBy(ca, ca);
    // Clients take an old root of version 1, which can have no extensions.
    if (!(isRoot && place > 0 && ca.getVersion() == 1)) {
      require(ca.getBasicConstraints() >= 0, "is no CA: it lacks basicConstraints with CA:TRUE");
      require(ca.getBasicConstraints() >= place, "has a path length that allows no CA below it");
    }
    require(hasUsage(ca, KEY_CERT_SIGN), "lacks the key usage keyCertSign");
    require(!ca.hasUnsupportedCriticalExtension(), "has a critical extension that is not known");
    if (ca.getPublicKey() instanceof RSAPublicKey rsa) {
      int bits = rsa.getModulus().bitLength();
      require(bits >= MIN_RSA_BITS, "has an RSA key of " + bits + " bits, and needs 2048");
    } else if (ca.getPublicKey() instanceof ECPublicKey ec) {
      int bits = ec.getParams().getOrder().bitLength();
      require(bits >= MIN_EC_BITS, "has an EC key of " + bits + " bits, and needs 256");
    }
    // No client checks a root's own signature.
    require(
        isRoot || !ca.getSigAlgName().matches("(MD\\d|SHA1)with.*"),
        "is signed with " + ca.getSigAlgName() + ", which clients reject");
    require(
        isLast || isSignedBy(ca, certificates.get(place + 1)),
        "is not signed by the next one; put the CA's own certificate first, and the root last");
  }

  private static boolean isSignedBy(X509Certificate certificate, X509Certificate ca) {
    try {
      certificate.verify(ca.getPublicKey());
      return certificate.getIssuerX500Principal().equals(ca.getSubjectX500Principal());
    } catch (GeneralSecurityException anotherSigner) {
      return false;
    }
  }

  /** A certificate without the extension allows every usage. */
  private static boolean hasUsage(X509Certificate ca, int bit) {
    return ca.getKeyUsage() == null || ca.getKeyUsage()[bit];
  }

  private static boolean allows(X509Certificate ca, KeyPurposeId purpose) {
    try {
      return ca.getExtendedKeyUsage() == null || ca.getExtendedKeyUsage().contains(purpose.getId());
    } catch (CertificateParsingException unreadable) {
      return false;
    }
  }

  private static String name(X509Certificate ca) {
    return "the certificate of " + Text.quote(ca.getSubjectX500Principal().getName());
  }
}
