package org.kegver.protocols.internal.sharedkey.ot;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.run.Keystream;
import org.kegver.sibling.base.Bytes;

/**
 * The extension's bit matrix has 128 columns, and a row for each transfer. It is kept in tiles of
 * 128 rows. A tile starts by columns: word j has column j's first 64 rows, and word 128 + j its
 * others.
 */
final class Tiles {
  static final int SIDE = 128;
  static final int WORDS = 2 * SIDE;
  static final int BYTES = WORDS * Long.BYTES;

  /** How many tiles are filled from one read of each stream. */
  private static final int STRIP = 64;

  private Tiles() {}

  static int count(int transfers) {
    return (transfers + SIDE - 1) / SIDE;
  }

  /** Tiles whose columns continue these streams. */
  static long[][] from(List<Keystream> streams, int count) {
    long[][] tiles = new long[count][WORDS];
    for (int first = 0; first < count; first += STRIP) {
      int length = Math.min(STRIP, count - first);
      byte[] bytes = new byte[2 * Long.BYTES * length];
      LongBuffer view = words(bytes);
      long[] strip = new long[2 * length];
      for (int column = 0; column < SIDE; column++) {
        streams.get(column).fill(bytes);
        view.get(0, strip);
        scatter(strip, tiles, first, column);
      }
    }
    return tiles;
  }

  private static void scatter(long[] strip, long[][] tiles, int first, int column) {
    for (int i = 0; i < strip.length / 2; i++) {
      tiles[first + i][column] = strip[2 * i];
      tiles[first + i][SIDE + column] = strip[2 * i + 1];
    }
  }

  /** Turns a tile by columns into one by rows, where {@link #low} and {@link #high} find them. */
  static void transpose(long[] tile) {
    long mask = 0xffffffffL;
    for (int step = Integer.SIZE; step > 0; step >>= 1, mask ^= mask << step) {
      for (int i = 0; i < WORDS; i = (i + step + 1) & ~step) {
        long moved = (tile[i] >>> step ^ tile[i + step]) & mask;
        tile[i] ^= moved << step;
        tile[i + step] ^= moved;
      }
    }
  }

  /** A row's columns 0 to 63. */
  static long low(long[] transposed, int row) {
    return transposed[row + (row & Long.SIZE)];
  }

  /** A row's columns 64 to 127. */
  static long high(long[] transposed, int row) {
    return transposed[row + (row & Long.SIZE) + Long.SIZE];
  }

  static void xor(long[] into, long[] other) {
    for (int i = 0; i < into.length; i++) {
      into[i] ^= other[i];
    }
  }

  /** Bits count from the lowest of the first byte, in streams and on the wire. */
  static LongBuffer words(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }

  static long[] toWords(Bytes bytes) {
    long[] words = new long[bytes.length() / Long.BYTES];
    words(bytes.toArray()).get(words);
    return words;
  }

  static Bytes toBytes(long[] words) {
    byte[] bytes = new byte[words.length * Long.BYTES];
    words(bytes).put(words);
    return Bytes.of(bytes);
  }
}
