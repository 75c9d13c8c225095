package org.kegver.protocols.internal.experimental;

import java.util.List;

/** The bits of an unbalanced modulus N = p·R: of the prime p, and of the random cofactor R. */
public record UnbalancedSizes(int prime, int cofactor) {
  /**
   * A ciphertext shows the padded message modulo the small factors of R, so p must be much longer
   * than their product is ever likely to be. With the paper's proportions, 1024 and 8192, a key
   * would have 58 bits of strength, and not 115.
   */
  static final UnbalancedSizes TWO_SERVERS = new UnbalancedSizes(4096, 4096);

  /**
   * A single server also sees a near multiple of p − 1. With it, a lattice attack factors N if R
   * without its small factors is shorter than p. So R is longer by the size those factors may have.
   */
  static final UnbalancedSizes ONE_SERVER = new UnbalancedSizes(4096, 8192);

  /** The only sizes of a key that users get. */
  static final List<UnbalancedSizes> OFFERED = List.of(TWO_SERVERS, ONE_SERVER);

  public int modulus() {
    return prime + cofactor;
  }
}
