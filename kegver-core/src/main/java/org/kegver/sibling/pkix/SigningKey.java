package org.kegver.sibling.pkix;

import static java.math.BigInteger.ONE;
import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.integers;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.List;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.internal.proof.Unigen;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.SplitMultiplier;

/** A key that KEGVER made. It converts to a JCA key pair, and signs its own request. */
public final class SigningKey {
  private final SecretKey secret;
  private final KeyPair pair;

  public SigningKey(SecretKey secret) {
    this.secret = secret;
    try {
      this.pair = secret instanceof SecretKey.Rsa rsa ? pair(rsa) : pair((SecretKey.Ec) secret);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform refuses the key", e);
    }
  }

  public KeyPair pair() {
    return pair;
  }

  public Bytes publicKeyInfo() {
    return Bytes.of(pair.getPublic().getEncoded());
  }

  /** The contents, the algorithm and the signature, in one SEQUENCE. */
  public Bytes sign(Bytes contents) {
    if (secret instanceof SecretKey.Ec ec) {
      SignatureHash hash = ec.curve() == Curve.P256 ? SignatureHash.SHA256 : SignatureHash.SHA384;
      return sequence(contents, sequence(oid(hash.withEcdsa)), bitString(ecdsa(ec, contents)));
    }
    try {
      Signature signer = Jca.rsaSignature(SignatureHash.SHA256.signatureName("RSA"));
      signer.initSign(pair.getPrivate());
      signer.update(contents.toArray());
      Bytes algorithm = sequence(oid(SignatureHash.SHA256.withRsa), DerWriter.NULL);
      return sequence(contents, algorithm, bitString(Bytes.of(signer.sign())));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("signing failed", e);
    }
  }

  /**
   * An ECDSA signature in DER, with the hash of the curve's size. It derives the nonce by RFC 6979,
   * since a nonce from a bad generator would reveal the key.
   */
  public static Bytes ecdsa(SecretKey.Ec key, Bytes contents) {
    Digest digest = key.curve() == Curve.P256 ? new SHA256Digest() : new SHA384Digest();
    byte[] hash = new byte[digest.getDigestSize()];
    digest.update(contents.toArray(), 0, contents.length());
    digest.doFinal(hash, 0);
    ECDSASigner signer = SplitMultiplier.signer(digest);
    signer.init(
        true,
        new ECPrivateKeyParameters(key.scalar(), new ECDomainParameters(key.curve().domain())));
    return integers(List.of(signer.generateSignature(hash)));
  }

  private static KeyPair pair(SecretKey.Rsa key) throws GeneralSecurityException {
    Arithmetic arithmetic = Arithmetic.current();
    BigInteger p = key.p().max(key.q());
    BigInteger q = key.p().min(key.q());
    BigInteger n = p.multiply(q);
    BigInteger pLess1 = p.subtract(ONE);
    BigInteger qLess1 = q.subtract(ONE);
    BigInteger lcm = pLess1.divide(arithmetic.gcd(pLess1, qLess1)).multiply(qLess1);
    BigInteger e = Unigen.EXPONENT;
    BigInteger d = arithmetic.inverse(e, lcm);
    KeyFactory keys = Jca.rsaKeys();
    return new KeyPair(
        keys.generatePublic(new RSAPublicKeySpec(n, e)),
        keys.generatePrivate(
            new RSAPrivateCrtKeySpec(
                n, e, d, p, q, d.mod(pLess1), d.mod(qLess1), arithmetic.inverse(q, p))));
  }

  private static KeyPair pair(SecretKey.Ec key) throws GeneralSecurityException {
    AlgorithmParameters named = AlgorithmParameters.getInstance("EC");
    named.init(new ECGenParameterSpec(key.curve().standardName()));
    ECParameterSpec curve = named.getParameterSpec(ECParameterSpec.class);
    var point = key.curve().timesGenerator(key.scalar());
    ECPoint affine =
        new ECPoint(point.getAffineXCoord().toBigInteger(), point.getAffineYCoord().toBigInteger());
    KeyFactory keys = KeyFactory.getInstance("EC");
    return new KeyPair(
        keys.generatePublic(new ECPublicKeySpec(affine, curve)),
        keys.generatePrivate(new ECPrivateKeySpec(key.scalar(), curve)));
  }
}
