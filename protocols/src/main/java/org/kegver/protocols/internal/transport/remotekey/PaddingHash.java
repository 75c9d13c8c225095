package org.kegver.protocols.internal.transport.remotekey;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.MGF1ParameterSpec;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.util.DigestFactory;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;

/** The hashes of the paddings. The first two serve only OAEP, which collisions do not harm. */
public enum PaddingHash {
  SHA1("SHA-1", "1.3.14.3.2.26", ""),
  SHA224("SHA-224", "2.16.840.1.101.3.4.2.4", ""),
  SHA256("SHA-256", "2.16.840.1.101.3.4.2.1", "1.2.840.113549.1.1.11"),
  SHA384("SHA-384", "2.16.840.1.101.3.4.2.2", "1.2.840.113549.1.1.12"),
  SHA512("SHA-512", "2.16.840.1.101.3.4.2.3", "1.2.840.113549.1.1.13");

  private final String standardName;
  private final String oid;
  private final String withRsa;

  PaddingHash(String standardName, String oid, String withRsa) {
    this.standardName = standardName;
    this.oid = oid;
    this.withRsa = withRsa;
  }

  /** Takes "sha256" and "SHA-256" alike. */
  public static Optional<PaddingHash> named(String name) {
    String bare = name.toUpperCase(Locale.ROOT).replace("-", "");
    return Arrays.stream(values()).filter(hash -> hash.name().equals(bare)).findFirst();
  }

  /** The hash of the JCA's parameters for a mask, if they are those of MGF1. */
  static Optional<PaddingHash> ofMask(
      String function, @Nullable AlgorithmParameterSpec parameters) {
    return function.equalsIgnoreCase("MGF1") && parameters instanceof MGF1ParameterSpec mgf
        ? named(mgf.getDigestAlgorithm())
        : Optional.empty();
  }

  /** As in "sha256". */
  public String code() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean signs() {
    return !withRsa.isEmpty();
  }

  public int length() {
    return engine().getDigestSize();
  }

  /** Reads the stream to its end, in constant memory. */
  public Bytes of(InputStream message) throws IOException {
    MessageDigest digest = digest();
    message.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return Bytes.of(digest.digest());
  }

  public Bytes of(Bytes message) {
    return Bytes.of(digest().digest(message.toArray()));
  }

  String standardName() {
    return standardName;
  }

  /** The identifier of PKCS#1 v1.5 signatures with this hash. */
  String withRsa() {
    return withRsa;
  }

  AlgorithmIdentifier identifier() {
    return new AlgorithmIdentifier(new ASN1ObjectIdentifier(oid), DERNull.INSTANCE);
  }

  /** The platform's implementation, which is faster than Bouncy Castle's on long messages. */
  MessageDigest digest() {
    try {
      return MessageDigest.getInstance(standardName);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this Java platform lacks " + standardName, e);
    }
  }

  Digest engine() {
    return switch (this) {
      case SHA1 -> DigestFactory.createSHA1();
      case SHA224 -> DigestFactory.createSHA224();
      case SHA256 -> DigestFactory.createSHA256();
      case SHA384 -> DigestFactory.createSHA384();
      case SHA512 -> DigestFactory.createSHA512();
    };
  }
}
