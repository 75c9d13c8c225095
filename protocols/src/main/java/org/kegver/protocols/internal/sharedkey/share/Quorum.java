package org.kegver.protocols.internal.sharedkey.share;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Replicated sharing (Malkin, Wu and Boneh, section 2.4). There is one piece for each set of
 * threshold − 1 servers, and everyone outside that set holds it. So any threshold servers hold all
 * pieces between them, and fewer lack one.
 *
 * <p>Servers count from 0. Pieces are in the order of their sets, each read as a number with bit i
 * for server i. Stored shares depend on that order.
 */
public record Quorum(int servers, int threshold) {
  public static final int MIN_SERVERS = 2;

  /** Nine servers need up to 126 pieces, and each further server about doubles that. */
  public static final int MAX_SERVERS = 9;

  public static final int MIN_THRESHOLD = 2;

  public Quorum {
    if (servers > MAX_SERVERS || threshold < MIN_THRESHOLD || threshold > servers) {
      throw new IllegalArgumentException("no sharing is " + threshold + " of " + servers);
    }
  }

  public int pieces() {
    return outsiders().length;
  }

  /** The pieces that the server holds, in order. */
  public List<Integer> piecesOf(int server) {
    int[] sets = outsiders();
    return IntStream.range(0, sets.length)
        .filter(piece -> (sets[piece] >> server & 1) == 0)
        .boxed()
        .toList();
  }

  private int[] outsiders() {
    return IntStream.range(0, 1 << servers)
        .filter(set -> Integer.bitCount(set) == threshold - 1)
        .toArray();
  }

  @Override
  public String toString() {
    return threshold + " of " + servers;
  }
}
