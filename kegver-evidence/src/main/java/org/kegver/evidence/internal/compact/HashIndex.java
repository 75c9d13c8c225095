package org.kegver.evidence.internal.compact;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.kegver.sibling.base.Bytes;

/**
 * Maps texts to numbers in 12 bytes a slot, by keeping only 64 bits of each text's hash. The hash
 * has a random salt, so nobody can prepare two texts that collide.
 */
public final class HashIndex {
  public static final int ABSENT = -1;

  private final String salt = UUID.randomUUID().toString();
  private long[] hashes = new long[16];
  private int[] values = new int[16];
  private int size;

  public void put(String text, int value) {
    if (size >= hashes.length / 4 * 3) {
      grow();
    }
    put(hash(text), value);
  }

  /** The text's number, or {@link #ABSENT}. */
  public int get(String text) {
    int slot = slot(hash(text));
    return hashes[slot] == 0 ? ABSENT : values[slot];
  }

  public boolean has(String text) {
    return get(text) != ABSENT;
  }

  private void put(long hash, int value) {
    int slot = slot(hash);
    size += hashes[slot] == 0 ? 1 : 0;
    hashes[slot] = hash;
    values[slot] = value;
  }

  private void grow() {
    long[] oldHashes = hashes;
    int[] oldValues = values;
    hashes = new long[2 * oldHashes.length];
    values = new int[hashes.length];
    size = 0;
    for (int i = 0; i < oldHashes.length; i++) {
      if (oldHashes[i] != 0) {
        put(oldHashes[i], oldValues[i]);
      }
    }
  }

  private int slot(long hash) {
    int slot = Math.floorMod(hash, hashes.length);
    while (hashes[slot] != 0 && hashes[slot] != hash) {
      slot = (slot + 1) % hashes.length;
    }
    return slot;
  }

  /** The top bit is set, since 0 marks a free slot. */
  private long hash(String text) {
    return ByteBuffer.wrap(Bytes.utf8(salt + text).sha256().toArray()).getLong() | Long.MIN_VALUE;
  }
}
