package org.kegver.protocols.internal.transport.remotekey;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSASSAPSSparams;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/**
 * A way to sign (RFC 8017, section 8).
 *
 * @param maskHash the hash of PSS's MGF1; empty for PKCS#1 v1.5, which has no salt either
 */
public record SignatureScheme(PaddingHash hash, Optional<PaddingHash> maskHash, int saltLength) {
  /** PKCS#1 v1.5 puts 11 bytes of padding and 19 of DigestInfo before a SHA-2 digest. */
  private static final int PKCS1_OVERHEAD = 30;

  public SignatureScheme {
    if (!hash.signs()) {
      throw new InputException("a signature takes sha256, sha384 or sha512, not " + hash.code());
    }
    if (saltLength < 0 || (maskHash.isEmpty() && saltLength > 0)) {
      throw new InputException("this scheme takes no salt of " + saltLength + " bytes");
    }
  }

  public static SignatureScheme pkcs1(PaddingHash hash) {
    return new SignatureScheme(hash, Optional.empty(), 0);
  }

  /** With one hash throughout and a salt as long as its digest, as TLS and the web's PKI ask. */
  public static SignatureScheme pss(PaddingHash hash) {
    return new SignatureScheme(hash, Optional.of(hash), hash.length());
  }

  public boolean isPss() {
    return maskHash.isPresent();
  }

  /** Signs a digest of {@link #hash}. */
  public Bytes sign(PrivateOperation key, Bytes digest, SecureRandom random) {
    requireFits(key.modulus());
    byte[] salt = new byte[saltLength];
    random.nextBytes(salt);
    return Integers.toUnsigned(
        key.sign(new SignatureInput(this, digest, Bytes.of(salt))), key.length());
  }

  public AlgorithmIdentifier identifier() {
    if (!isPss()) {
      return new AlgorithmIdentifier(new ASN1ObjectIdentifier(hash.withRsa()), DERNull.INSTANCE);
    }
    return new AlgorithmIdentifier(
        PKCSObjectIdentifiers.id_RSASSA_PSS,
        new RSASSAPSSparams(
            hash.identifier(),
            new AlgorithmIdentifier(
                PKCSObjectIdentifiers.id_mgf1, maskHash.orElseThrow().identifier()),
            new ASN1Integer(BigInteger.valueOf(saltLength)),
            RSASSAPSSparams.DEFAULT_TRAILER_FIELD));
  }

  void requireFits(BigInteger modulus) {
    int room =
        isPss()
            ? PassThroughCipher.length(modulus.shiftRight(1)) - 2
            : PassThroughCipher.length(modulus) - PKCS1_OVERHEAD;
    if (saltLength > room - hash.length()) {
      throw new InputException(
          "a key of %s bits is too short for %s with a salt of %s bytes"
              .formatted(modulus.bitLength(), hash.code(), saltLength));
    }
  }
}
