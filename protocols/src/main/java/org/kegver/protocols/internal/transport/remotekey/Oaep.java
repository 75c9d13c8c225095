package org.kegver.protocols.internal.transport.remotekey;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.encodings.OAEPEncoding;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;

/** RSAES-OAEP (RFC 8017, section 7.1): its padding, and decryption. */
public record Oaep(PaddingHash hash, PaddingHash maskHash, Bytes label) {
  /** The only error for a bad ciphertext. Detail would let its sender decrypt (Manger, 2001). */
  public static final String BAD_CIPHERTEXT =
      "this is not an OAEP ciphertext for this key, these hashes and this label";

  /** Reads a file with a ciphertext of this length, raw or in Base64, which is a third longer. */
  public static Bytes readCiphertext(byte[] content, int length) {
    if (content.length == length) {
      return Bytes.of(content);
    }
    try {
      return Bytes.of(Base64.getDecoder().decode(Text.decode(content).replaceAll("\\s", "")));
    } catch (IllegalArgumentException notBase64) {
      return Bytes.of(content);
    }
  }

  /** The message, or empty whatever is wrong with the ciphertext. */
  public Optional<Bytes> decrypt(PrivateOperation key, Bytes ciphertext) {
    BigInteger n = key.modulus();
    // These four facts are public, so their timing tells nothing.
    if (ciphertext.length() != key.length() || key.length() < 2 * hash.length() + 2) {
      return Optional.empty();
    }
    BigInteger value = Integers.unsigned(ciphertext);
    if (!Integers.isBelow(value, n) || !Arithmetic.current().allCoprime(List.of(value), n)) {
      return Optional.empty();
    }
    return unpad(key.root(value), key.length());
  }

  /** The longest message that fits a block of this many bytes. */
  public int capacity(int length) {
    return length - 2 * hash.length() - 2;
  }

  /** A block of this many bytes, the first of them zero, around a message within its capacity. */
  public BigInteger pad(Bytes message, int length, SecureRandom random) {
    PassThroughCipher block = block(length);
    OAEPEncoding padding = padding(block);
    padding.init(true, new ParametersWithRandom(block.key(), random));
    try {
      return new BigInteger(1, padding.processBlock(message.toArray(), 0, message.length()));
    } catch (InvalidCipherTextException e) {
      throw new IllegalStateException("padding failed", e);
    }
  }

  /** The message in a block of this many bytes, or empty whatever is wrong with the block. */
  public Optional<Bytes> unpad(BigInteger value, int length) {
    // Setting a bit above the block makes the byte array's length independent of the value.
    byte[] padded = value.setBit(length * Byte.SIZE).toByteArray();
    PassThroughCipher block = block(length);
    OAEPEncoding padding = padding(block);
    padding.init(false, block.key());
    try {
      // The leading byte is checked last, so that the timing does not show whether it was wrong.
      byte[] message = padding.processBlock(padded, 2, length - 1);
      return padded[1] == 0 ? Optional.of(Bytes.of(message)) : Optional.empty();
    } catch (InvalidCipherTextException e) {
      return Optional.empty();
    } finally {
      Arrays.fill(padded, (byte) 0);
    }
  }

  private OAEPEncoding padding(PassThroughCipher block) {
    return new OAEPEncoding(block, hash.engine(), maskHash.engine(), label.toArray());
  }

  private static PassThroughCipher block(int length) {
    return new PassThroughCipher(Integers.powerOfTwo(length * Byte.SIZE).subtract(BigInteger.ONE));
  }
}
