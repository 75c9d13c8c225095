package org.kegver.web.internal.data;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.web.internal.RandomSecrets;

/** Keys and certificates as the JCA holds them. */
public final class Pki {
  private Pki() {}

  public static List<X509Certificate> certificates(byte[] file) {
    return FormatException.asInput(() -> CertifiedKey.x509(Certificate.readAll(file)));
  }

  public static Bytes der(X509Certificate certificate) {
    try {
      return Bytes.of(certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String pem(List<Bytes> certificates) {
    return certificates.stream()
        .map(der -> FileKind.CERTIFICATE.pem(der))
        .collect(Collectors.joining());
  }

  public static String pemOf(List<X509Certificate> certificates) {
    return pem(certificates.stream().map(Pki::der).toList());
  }

  /** The URLs in the value of a cRLDistributionPoints extension; none if it is malformed. */
  public static List<String> crlUrls(byte[] extension) {
    try {
      return Arrays.stream(CRLDistPoint.getInstance(extension).getDistributionPoints())
          .flatMap(point -> Stream.ofNullable(point.getDistributionPoint()))
          .filter(name -> name.getType() == DistributionPointName.FULL_NAME)
          .flatMap(name -> Arrays.stream(GeneralNames.getInstance(name.getName()).getNames()))
          .filter(name -> name.getTagNo() == GeneralName.uniformResourceIdentifier)
          .map(name -> name.getName().toString())
          .toList();
    } catch (RuntimeException malformed) {
      // Bouncy Castle reports a malformed value with many kinds of unchecked exception.
      return List.of();
    }
  }

  /** A key on P-256. */
  public static KeyPair newKeyPair() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has P-256", e);
    }
  }

  /** 127 random bits, and never zero. */
  public static BigInteger newSerial() {
    return new BigInteger(1, RandomSecrets.random(16).toArray()).clearBit(127).setBit(0);
  }

  /** The hash is as strong as the curve, as RFC 5480 advises and browsers' policies demand. */
  public static String signatureAlgorithm(Key key) {
    return switch (key.getAlgorithm()) {
      case "EC" -> ecdsa(((ECKey) key).getParams().getOrder().bitLength());
      case "RSA" -> "SHA256withRSA";
      default -> throw new InputException("the key is neither RSA nor EC");
    };
  }

  public static PublicKey publicKey(SubjectPublicKeyInfo key) {
    boolean isEc = key.getAlgorithm().getAlgorithm().equals(X9ObjectIdentifiers.id_ecPublicKey);
    try {
      return KeyFactory.getInstance(isEc ? "EC" : "RSA")
          .generatePublic(new X509EncodedKeySpec(key.getEncoded()));
    } catch (IOException | GeneralSecurityException e) {
      throw new InputException("the key is neither RSA nor on a curve that Java has");
    }
  }

  public static ContentSigner signer(PrivateKey key) throws IOException {
    try {
      return new JcaContentSignerBuilder(signatureAlgorithm(key)).build(key);
    } catch (OperatorCreationException e) {
      throw new IOException("the key cannot sign", e);
    }
  }

  private static String ecdsa(int curveBits) {
    return (curveBits <= 256 ? "SHA256" : curveBits <= 384 ? "SHA384" : "SHA512") + "withECDSA";
  }
}
