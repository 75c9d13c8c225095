package org.kegver.protocols.internal.transport.remotekey;

import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.io.IOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Request;

/** A key's own request and certificates. Subjects, names and results are in DER. */
public final class KeyCertificates {
  private static final int SERIAL_BITS = 127;

  private KeyCertificates() {}

  /** A PKCS#10 request. */
  public static Bytes request(
      PrivateOperation key,
      SignatureScheme scheme,
      Bytes subject,
      Bytes names,
      SecureRandom random) {
    Bytes contents = Request.contents(der(publicKey(key)), subject, names, Optional.empty());
    return signed(key, scheme, contents, random);
  }

  /**
   * What a CA's certificate says.
   *
   * @param pathLength how many CAs may stand below it; empty for any number
   */
  public record Authority(
      Bytes subject, Instant notBefore, Instant notAfter, Optional<Integer> pathLength) {}

  /** A self-signed certificate for signing certificates and CRLs. */
  public static Bytes selfSigned(
      PrivateOperation key, SignatureScheme scheme, Authority ca, SecureRandom random) {
    SubjectPublicKeyInfo publicKey = publicKey(key);
    X500Name name = X500Name.getInstance(ca.subject().toArray());
    // RFC 5280, 4.2.1.2, method 1.
    byte[] keyId = PaddingHash.SHA1.of(Bytes.of(publicKey.getPublicKeyData().getBytes())).toArray();
    ExtensionsGenerator extensions = new ExtensionsGenerator();
    try {
      extensions.addExtension(
          Extension.basicConstraints,
          true,
          ca.pathLength().map(BasicConstraints::new).orElse(new BasicConstraints(true)));
      extensions.addExtension(
          Extension.keyUsage,
          true,
          new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyCertSign | KeyUsage.cRLSign));
      extensions.addExtension(
          Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(keyId));
      extensions.addExtension(
          Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(keyId));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    V3TBSCertificateGenerator contents = new V3TBSCertificateGenerator();
    contents.setSerialNumber(new ASN1Integer(new BigInteger(SERIAL_BITS, random).setBit(0)));
    contents.setSignature(scheme.identifier());
    contents.setIssuer(name);
    contents.setStartDate(new Time(Date.from(ca.notBefore())));
    contents.setEndDate(new Time(Date.from(ca.notAfter())));
    contents.setSubject(name);
    contents.setSubjectPublicKeyInfo(publicKey);
    contents.setExtensions(extensions.generate());
    return signed(key, scheme, der(contents.generateTBSCertificate()), random);
  }

  /** The certificates of a file in any form, the first of which must be for this key. */
  public static List<X509Certificate> chainOf(PrivateOperation key, byte[] file) {
    try {
      List<X509Certificate> chain = CertifiedKey.x509(Certificate.readAll(file));
      FormatException.require(
          chain.get(0).getPublicKey() instanceof RSAPublicKey certified
              && certified.getModulus().equals(key.modulus())
              && certified.getPublicExponent().equals(key.publicExponent()),
          "the first certificate is for another key");
      return chain;
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    }
  }

  private static SubjectPublicKeyInfo publicKey(PrivateOperation key) {
    return new SubjectPublicKeyInfo(
        new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE),
        DerWriter.integers(List.of(key.modulus(), key.publicExponent())).toArray());
  }

  private static Bytes signed(
      PrivateOperation key, SignatureScheme scheme, Bytes contents, SecureRandom random) {
    Bytes signature = scheme.sign(key, scheme.hash().of(contents), random);
    return sequence(contents, der(scheme.identifier()), bitString(signature));
  }

  private static Bytes der(ASN1Object value) {
    try {
      return Bytes.of(value.getEncoded("DER"));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
