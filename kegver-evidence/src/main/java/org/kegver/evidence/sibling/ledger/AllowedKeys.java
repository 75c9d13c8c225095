package org.kegver.evidence.sibling.ledger;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;

/** The key and Receipt of each allowed decision, in 40 bytes, so that millions fit in memory. */
final class AllowedKeys {
  /** Each entry holds 128 bits of the key's hash, then 128 bits of the Receipt's hash. */
  private static final int WORDS = 4;

  private long[] seqs = new long[1];
  private long[] hashes = new long[WORDS];
  private int size;

  /** Rows must be added in ascending order, since {@link #has} uses a binary search. */
  void add(long seq, Bytes keyHash, Optional<Bytes> receipt) {
    if (size == seqs.length) {
      seqs = Arrays.copyOf(seqs, 2 * size);
      hashes = Arrays.copyOf(hashes, 2 * size * WORDS);
    }
    System.arraycopy(words(keyHash, receipt), 0, hashes, size * WORDS, WORDS);
    seqs[size++] = seq;
  }

  /** Whether that row allowed this key, and with this Receipt if one is given. */
  boolean has(long seq, Bytes keyHash, Optional<Bytes> receipt) {
    int at = Arrays.binarySearch(seqs, 0, size, seq) * WORDS;
    int compared = receipt.isPresent() ? WORDS : WORDS / 2;
    return at >= 0
        && Arrays.equals(hashes, at, at + compared, words(keyHash, receipt), 0, compared);
  }

  private static long[] words(Bytes keyHash, Optional<Bytes> receipt) {
    ByteBuffer key = ByteBuffer.wrap(keyHash.toArray());
    ByteBuffer other =
        ByteBuffer.wrap(receipt.map(Bytes::sha256).orElse(LedgerEntry.GENESIS).toArray());
    return new long[] {key.getLong(), key.getLong(), other.getLong(), other.getLong()};
  }
}
