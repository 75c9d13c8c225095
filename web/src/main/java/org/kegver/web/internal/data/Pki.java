package org.kegver.web.internal.data;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.spec.ECGenParameterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.web.internal.Secrets;
import org.springframework.boot.ssl.pem.PemContent;

/** Keys and certificates as the JCA holds them. */
public final class Pki {
  private Pki() {}

  public static List<X509Certificate> certificates(byte[] file) {
    try {
      List<X509Certificate> certificates = new ArrayList<>();
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (Bytes der : UserFile.read(file).all(FileKind.CERTIFICATE)) {
        certificates.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der.toArray())));
      }
      return List.copyOf(certificates);
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    } catch (CertificateException e) {
      throw new InputException("a certificate in it is malformed");
    }
  }

  /** A key in PEM with no password: PKCS#8, PKCS#1 or SEC 1. */
  public static PrivateKey privateKey(byte[] file) {
    try {
      PemContent content = PemContent.of(Text.decode(file));
      PrivateKey key = content == null ? null : content.getPrivateKey();
      if (key != null) {
        return key;
      }
    } catch (IllegalStateException unreadable) {
      // Its message is not passed on, in case it quotes the key.
    }
    throw new InputException("this is not a private key in PEM with no password");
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

  /** 127 random bits, and never zero. */
  public static BigInteger newSerial() {
    return new BigInteger(1, Secrets.random(16).toArray()).clearBit(127).setBit(0);
  }

  /** The hash is as strong as the curve, as RFC 5480 advises and browsers' policies demand. */
  public static ContentSigner signer(PrivateKey key) throws IOException {
    String algorithm =
        switch (key.getAlgorithm()) {
          case "EC" -> ecdsa(((ECKey) key).getParams().getOrder().bitLength());
          case "RSA" -> "SHA256withRSA";
          default -> throw new InputException("the key is neither RSA nor EC");
        };
    try {
      return new JcaContentSignerBuilder(algorithm).build(key);
    } catch (OperatorCreationException e) {
      throw new IOException("the key cannot sign", e);
    }
  }

  private static String ecdsa(int curveBits) {
    return (curveBits <= 256 ? "SHA256" : curveBits <= 384 ? "SHA384" : "SHA512") + "withECDSA";
  }

  static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has P-256", e);
    }
  }
}
