package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;

/** Opens products. Servers commit to their shares first, or the last one could pick the sum. */
public record Products(Run run, Multiplier multiplier) {
  public int[] open(String step, int[] f, int[] g, int[] primes) {
    return sums(step, multiplier.multiply(f, g, primes), primes);
  }

  public List<BigInteger> open(
      String step, List<BigInteger> f, List<BigInteger> g, BigInteger modulus) {
    MessageWriter own = new MessageWriter().allBelow(multiplier.multiply(f, g, modulus), modulus);
    List<List<BigInteger>> all =
        run.exchange(step, own, party -> in -> in.allBelow(f.size(), modulus));
    return IntStream.range(0, f.size()).mapToObj(i -> sumAt(all, i).mod(modulus)).toList();
  }

  /** Opens residues that the servers share additively. */
  int[] sums(String step, int[] shares, int[] primes) {
    MessageWriter own = new MessageWriter().smalls(shares);
    return sumsModulo(run.exchange(step, own, party -> in -> in.smalls(primes)), primes);
  }

  /** Adds up what all servers sent for one place. */
  public static BigInteger sumAt(List<List<BigInteger>> lists, int place) {
    return lists.stream().map(list -> list.get(place)).reduce(BigInteger.ZERO, BigInteger::add);
  }

  public static int[] sumsModulo(List<int[]> arrays, int[] primes) {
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
