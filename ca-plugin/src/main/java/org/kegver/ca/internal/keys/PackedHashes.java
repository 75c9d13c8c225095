package org.kegver.ca.internal.keys;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A set of hashes of one length, which takes only their own bytes. They are spread over many small
 * arrays, so that growing or sorting never needs room for a second copy of them all.
 */
final class PackedHashes {
  /** A prime, so that hashes which follow a pattern are spread evenly too. */
  private static final int BUCKETS = 1021;

  /** The next hash of one bucket, while buckets are merged. */
  @SuppressWarnings(
      "ArrayRecordComponent") // Cursors are only ordered, never compared for equality.
  private record Cursor(PackedHashes set, int bucket, int at, byte[] hash) {}

  private final int width;
  private final byte[][] buckets = new byte[BUCKETS][0];
  private final int[] lengths = new int[BUCKETS];

  PackedHashes(int width) {
    this.width = width;
  }

  void add(byte[] hash) {
    int bucket = bucketOf(hash);
    int length = lengths[bucket];
    if (length + width > buckets[bucket].length) {
      buckets[bucket] = Arrays.copyOf(buckets[bucket], length + length / 8 + 8 * width);
    }
    System.arraycopy(hash, 0, buckets[bucket], length, width);
    lengths[bucket] += width;
  }

  /** Sorts each bucket and drops duplicates. Call it after adding and before any lookup. */
  void sort() {
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      byte[][] hashes = new byte[lengths[bucket] / width][];
      for (int i = 0; i < hashes.length; i++) {
        hashes[i] = Arrays.copyOfRange(buckets[bucket], i * width, (i + 1) * width);
      }
      Arrays.sort(hashes, Arrays::compareUnsigned);
      int length = 0;
      for (int i = 0; i < hashes.length; i++) {
        if (i == 0 || !Arrays.equals(hashes[i], hashes[i - 1])) {
          System.arraycopy(hashes[i], 0, buckets[bucket], length, width);
          length += width;
        }
      }
      buckets[bucket] = Arrays.copyOf(buckets[bucket], length);
      lengths[bucket] = length;
    }
  }

  int size() {
    return IntStream.of(lengths).map(length -> length / width).sum();
  }

  boolean contains(byte[] hash) {
    byte[] bucket = buckets[bucketOf(hash)];
    int low = 0;
    int high = bucket.length / width;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order =
          Arrays.compareUnsigned(
              bucket, middle * width, (middle + 1) * width, hash, 0, hash.length);
      if (order == 0) {
        return true;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return false;
  }

  /** Passes the hashes of all the sets to the consumer, in ascending order. */
  static void inOrder(List<PackedHashes> sets, Consumer<byte[]> hashes) {
    PriorityQueue<Cursor> next =
        new PriorityQueue<>(Comparator.comparing(Cursor::hash, Arrays::compareUnsigned));
    for (PackedHashes set : sets) {
      IntStream.range(0, BUCKETS).forEach(bucket -> set.offer(next, bucket, 0));
    }
    while (!next.isEmpty()) {
      Cursor least = next.remove();
      hashes.accept(least.hash());
      least.set().offer(next, least.bucket(), least.at() + least.set().width);
    }
  }

  private void offer(PriorityQueue<Cursor> next, int bucket, int at) {
    if (at < lengths[bucket]) {
      next.add(new Cursor(this, bucket, at, Arrays.copyOfRange(buckets[bucket], at, at + width)));
    }
  }

  private static int bucketOf(byte[] hash) {
    return Math.floorMod(Arrays.hashCode(hash), BUCKETS);
  }
}
