package org.kegver.sibling.proof;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/**
 * Random integers derived from fresh bytes and from everything that they will be used with (section
 * 5). A generator that repeats its state then repeats no mask under another challenge.
 */
public final class HedgedRandom {
  private static final int KEY_BYTES = 64;

  private final Bytes key;
  private long counter;

  /** Mixes fresh bytes into a frame that holds the circumstances. */
  public HedgedRandom(SecureRandom random, FramedHash circumstances) {
    byte[] fresh = new byte[KEY_BYTES];
    random.nextBytes(fresh);
    this.key = circumstances.add(Bytes.of(fresh)).hash(KEY_BYTES);
  }

  /** The next integer in [0, bound). */
  public BigInteger below(BigInteger bound) {
    counter++;
    return FramedHash.label("hedge")
        .add(key)
        .add(BigInteger.valueOf(counter))
        .draw(1, bound)
        .get(0);
  }

  /** The next integer in [0, 2^bits). */
  public BigInteger ofSize(int bits) {
    return below(Integers.powerOfTwo(bits));
  }
}
