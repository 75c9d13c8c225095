package org.kegver.protocols.internal.experimental;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.kegver.InputException;
import org.kegver.protocols.internal.transport.remotekey.Oaep;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;

/**
 * The public part of an unbalanced key (section 2.2). It is no {@link java.security.PublicKey}, so
 * that nothing can put it into a request or a certificate.
 *
 * <p>The exponent is always 65537. With a small one, Coppersmith's method would find the part of a
 * padded message that the small factors of N leave unknown.
 */
public record UnbalancedPublicKey(BigInteger n, UnbalancedSizes sizes) {
  static final BigInteger E = BigInteger.valueOf(65_537);

  static final Oaep OAEP = new Oaep(PaddingHash.SHA256, PaddingHash.SHA256, Bytes.EMPTY);

  public int capacity() {
    return OAEP.capacity(blockLength());
  }

  public int ciphertextLength() {
    return sizes.modulus() / Byte.SIZE;
  }

  /**
   * The message is padded to the length of p, whatever its own, and that must stay so: the length
   * is what keeps the small factors of N from showing it.
   *
   * @throws InputException if the message is too long
   */
  public Bytes encrypt(Bytes message, SecureRandom random) {
    if (message.length() > capacity()) {
      throw new InputException(
          "the message is longer than "
              + capacity()
              + " bytes; encrypt it with a symmetric key, and that key with this one");
    }
    return Integers.toUnsigned(power(OAEP.pad(message, blockLength(), random)), ciphertextLength());
  }

  /** The length of p in bytes. A padded block begins with a zero byte, and so is below p. */
  int blockLength() {
    return sizes.prime() / Byte.SIZE;
  }

  BigInteger power(BigInteger secret) {
    return Arithmetic.current().secretPower(secret, E, n);
  }
}
