package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.List;

/** Adds up what all servers sent, place by place. */
public final class Sums {
  private Sums() {}

  public static BigInteger ofPlace(List<List<BigInteger>> lists, int place) {
    return lists.stream().map(list -> list.get(place)).reduce(ZERO, BigInteger::add);
  }

  public static int[] modulo(List<int[]> arrays, int[] primes) {
    int[] sums = new int[primes.length];
    for (int[] array : arrays) {
      for (int i = 0; i < sums.length; i++) {
        sums[i] += array[i];
      }
    }
    for (int i = 0; i < sums.length; i++) {
      sums[i] %= primes[i];
    }
    return sums;
  }
}
