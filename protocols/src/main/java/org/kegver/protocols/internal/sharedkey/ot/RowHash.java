package org.kegver.protocols.internal.sharedkey.ot;

import java.nio.LongBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.kegver.protocols.internal.sharedkey.run.Run;

/**
 * Makes pads of a tile's rows: H(x, i) = π(π(x) ⊕ i) ⊕ π(x), with π the inverse of AES under a
 * public key. Guo, Katz, Wang and Yu (ePrint 2019/074) show it to be tweakable and
 * correlation-robust, which an extension with a cheating party needs. The tweak i is the transfer's
 * number and the block's. Not safe across threads.
 */
final class RowHash {
  private static final int KEY_BYTES = 16;

  private final Cipher cipher;
  private final byte[] input = new byte[Tiles.BYTES];
  private final byte[] output = new byte[Tiles.BYTES];
  private final LongBuffer inputWords = Tiles.words(input);
  private final LongBuffer outputWords = Tiles.words(output);
  private final long[] permuted = new long[Tiles.WORDS];

  /** The cipher's latest input, after the last block of the input before. */
  private final long[] chained = new long[2 + Tiles.WORDS];

  /** Each run has its own AES key, so that work spent attacking one run helps with no other. */
  RowHash(Run run) {
    byte[] key = run.hash("ot-key").hash(KEY_BYTES).toArray();
    try {
      cipher = Cipher.getInstance("AES/CBC/NoPadding");
      cipher.init(
          Cipher.DECRYPT_MODE,
          new SecretKeySpec(key, "AES"),
          new IvParameterSpec(new byte[2 * Long.BYTES]));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform lacks AES", e);
    }
  }

  /** Takes the rows of a tile, each plus an offset of two words. */
  void load(long[] transposed, long[] offset) {
    for (int row = 0; row < Tiles.SIDE; row++) {
      permuted[2 * row] = Tiles.low(transposed, row) ^ offset[0];
      permuted[2 * row + 1] = Tiles.high(transposed, row) ^ offset[1];
    }
    permute(permuted);
  }

  /** One block of each row's pad, in two words a row. The rows are numbered from the given one. */
  void block(long firstNumber, int block, long[] into) {
    for (int row = 0; row < Tiles.SIDE; row++) {
      into[2 * row] = permuted[2 * row] ^ (firstNumber + row);
      into[2 * row + 1] = permuted[2 * row + 1] ^ block;
    }
    permute(into);
    Tiles.xor(into, permuted);
  }

  /**
   * Applies π to each block. The JDK pipelines AES in CBC decryption, but without AVX-512 not in
   * ECB. So this decrypts, and cancels the block before, which CBC has added to each.
   */
  private void permute(long[] blocks) {
    System.arraycopy(chained, Tiles.WORDS, chained, 0, 2);
    System.arraycopy(blocks, 0, chained, 2, Tiles.WORDS);
    inputWords.put(0, blocks);
    try {
      cipher.update(input, 0, input.length, output, 0);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES failed", e);
    }
    outputWords.get(0, blocks);
    Tiles.xor(blocks, chained);
  }
}
