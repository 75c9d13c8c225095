package org.kegver.sibling.proof;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/**
 * Random integers derived from fresh bytes and from all the data that they will be used with
 * (section 5). Even if the generator repeats its state, no mask is reused for another challenge.
 */
public final class HedgedRandom {
  private static final int KEY_BYTES = 64;

  private final Bytes key;
  private long counter;

  /** Derives a key from fresh bytes and a hash frame that describes the intended use. */
  public HedgedRandom(SecureRandom random, FramedHash circumstances) {
    byte[] fresh = new byte[KEY_BYTES];
    random.nextBytes(fresh);
    this.key = circumstances.add(Bytes.of(fresh)).hash(KEY_BYTES);
  }

  public BigInteger below(BigInteger bound) {
    counter++;
    return FramedHash.label("hedge")
        .add(key)
        .add(BigInteger.valueOf(counter))
        .draw(1, bound)
        .get(0);
  }

  public BigInteger ofSize(int bits) {
    return below(Integers.powerOfTwo(bits));
  }
}
