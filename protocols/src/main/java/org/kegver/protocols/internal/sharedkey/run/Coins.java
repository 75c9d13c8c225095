package org.kegver.protocols.internal.sharedkey.run;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/**
 * A party's secret randomness. It all follows from one seed, so that a run can be replayed once the
 * seeds are opened. Not safe across threads, since the order of draws must not vary.
 */
public final class Coins {
  public static final int SEED_BYTES = 32;

  private static final int SMALL_RANGE = 1 << Short.SIZE;

  private final Keystream stream;
  private final byte[] buffer = new byte[4096];
  private int used = buffer.length;

  public Coins(Bytes seed, PartyInRun member) {
    this.stream =
        new Keystream(
            FramedHash.label("shared/coins")
                .add(member.run())
                .add(BigInteger.valueOf(member.self()))
                .add(seed)
                .hash(SEED_BYTES));
  }

  /** Coins for uses that need no replay. They are much faster than the platform's generator. */
  public Coins(SecureRandom random) {
    this.stream = new Keystream(newSeed(random));
  }

  public static Bytes newSeed(SecureRandom random) {
    byte[] seed = new byte[SEED_BYTES];
    random.nextBytes(seed);
    return Bytes.of(seed);
  }

  public Bytes bytes(int count) {
    byte[] bytes = new byte[count];
    stream.fill(bytes);
    return Bytes.of(bytes);
  }

  /** Uniform in [0, bound), for a bound up to 2^16, by Lemire's rejection sampling. */
  public int below(int bound) {
    while (true) {
      int product = nextShort() * bound;
      int low = product & (SMALL_RANGE - 1);
      if (low >= bound || low >= SMALL_RANGE % bound) {
        return product >>> Short.SIZE;
      }
    }
  }

  public BigInteger below(BigInteger bound) {
    while (true) {
      BigInteger value = ofSize(bound.bitLength());
      if (value.compareTo(bound) < 0) {
        return value;
      }
    }
  }

  public BigInteger ofSize(int bits) {
    byte[] bytes = new byte[bits / Byte.SIZE + 1];
    stream.fill(bytes);
    bytes[0] &= (byte) ((1 << (bits % Byte.SIZE)) - 1);
    return new BigInteger(1, bytes);
  }

  /**
   * Splits a secret of at most that many bits into integers that add up to it. Any but one of them
   * hide it, to within 2^−128. Each lies within {@link #pieceBits}.
   */
  public List<BigInteger> split(BigInteger secret, int bits, int count) {
    List<BigInteger> pieces = new ArrayList<>();
    BigInteger remainder = secret;
    while (pieces.size() < count - 1) {
      BigInteger piece = ofSize(bits + 128);
      pieces.add(piece);
      remainder = remainder.subtract(piece);
    }
    pieces.add(remainder);
    return pieces;
  }

  /** The size of what {@link #split} gives, for up to 256 pieces. */
  public static int pieceBits(int secretBits) {
    return secretBits + 128 + 8;
  }

  private int nextShort() {
    if (used == buffer.length) {
      stream.fill(buffer);
      used = 0;
    }
    used += Short.BYTES;
    return (buffer[used - 2] & 0xff) << Byte.SIZE | (buffer[used - 1] & 0xff);
  }
}
