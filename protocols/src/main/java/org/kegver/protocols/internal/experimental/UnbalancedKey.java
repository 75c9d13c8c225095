package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Optional;
import org.bouncycastle.util.BigIntegers;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;

/** One prime of an unbalanced modulus. It decrypts, and cannot sign. Safe across threads. */
public final class UnbalancedKey {
  /** The only error for a bad ciphertext. Any detail would help its sender find the prime. */
  public static final String BAD_CIPHERTEXT = "this is not a ciphertext for this key";

  private final UnbalancedPublicKey publicKey;
  private final BigInteger p;
  private final BigInteger d;

  UnbalancedKey(UnbalancedPublicKey publicKey, BigInteger p) {
    this.publicKey = publicKey;
    this.p = p;
    this.d = Arithmetic.current().inverse(UnbalancedPublicKey.E, p.subtract(ONE));
  }

  public UnbalancedPublicKey publicKey() {
    return publicKey;
  }

  /** The message, or empty whatever is wrong with the ciphertext. */
  public Optional<Bytes> decrypt(Bytes ciphertext, SecureRandom random) {
    BigInteger value = Integers.unsigned(ciphertext);
    if (ciphertext.length() != publicKey.ciphertextLength()
        || !Integers.isBelow(value, publicKey.n())) {
      return Optional.empty();
    }
    BigInteger block = root(value, random);
    // The root uses the ciphertext only modulo p, so adding N/3, say, would go unnoticed without
    // re-encrypting the block. That check alone would show whether the sender's block was below p,
    // and so reveal p by bisection. Therefore only a block with valid padding may reach it.
    return UnbalancedPublicKey.OAEP
        .unpad(block, publicKey.blockLength())
        .filter(message -> publicKey.power(block).equals(value));
  }

  BigInteger p() {
    return p;
  }

  /** The value is blinded before it is divided by p, since a division's time depends on both. */
  private BigInteger root(BigInteger value, SecureRandom random) {
    Arithmetic arithmetic = Arithmetic.current();
    BigInteger blind = BigIntegers.createRandomInRange(ONE, p.subtract(ONE), random);
    BigInteger blinded = arithmetic.multiply(value, publicKey.power(blind), publicKey.n());
    return arithmetic.multiply(
        arithmetic.secretPower(blinded, d, p), arithmetic.inverse(blind, p), p);
  }

  @Override
  public String toString() {
    return "UnbalancedKey[secret]";
  }
}
