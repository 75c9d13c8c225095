package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.Arrays;
import java.util.Map;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.math.Sieve;

/**
 * The range in which the primes lie. Each server holds x and y in [0, R), and p = 4(X + Σx) + 3,
 * with q from y likewise. So both are 3 mod 4, and their product has exactly twice their k bits.
 */
public final class PrimeLayout {
  public static final BigInteger E = RSAKeyGenParameterSpec.F4;

  private static final BigInteger THREE = BigInteger.valueOf(3);
  private static final BigInteger FIVE = BigInteger.valueOf(5);
  private static final int[] PRIMES = new Sieve(1 << 12).primes();

  /**
   * What is looked up for a size.
   *
   * @param gapToQ how far Q is above 2^bits
   * @param cap honest servers need more candidates than this with odds 2^−52
   */
  private record Size(int gapToQ, int cap) {}

  private static final Map<Integer, Size> SIZES =
      Map.of(
          512, new Size(75, 14_336),
          1024, new Size(643, 40_192),
          2048, new Size(981, 131_072),
          3072, new Size(813, 260_096),
          4096, new Size(1761, 427_776));

  private final int bits;
  private final Size size;

  /** The offset X of the class comment. */
  private final BigInteger floor;

  private final BigInteger R;
  private final CrtBasis sieve;

  public PrimeLayout(int bits, int servers) {
    Size known = SIZES.get(bits);
    if (known == null) {
      throw new IllegalArgumentException("no layout has " + bits + " bits");
    }
    this.bits = bits;
    this.size = known;
    this.floor = THREE.shiftLeft(k() - 4);
    BigInteger room = Integers.powerOfTwo(k() - 4).divide(BigInteger.valueOf(servers));
    this.sieve = new CrtBasis(Arrays.copyOf(PRIMES, primesWithin(room)));
    this.R = room.subtract(room.mod(sieve.product()));
  }

  public int bits() {
    return bits;
  }

  public int k() {
    return bits / 2;
  }

  /** The bound R on each server's x and y, a multiple of the sieve's product M. */
  public BigInteger shareBound() {
    return R;
  }

  /** The primes from 3 on that divide no candidate. */
  public CrtBasis sieve() {
    return sieve;
  }

  /** The sieve's primes, and just enough more to determine a modulus that is 1 mod 4. */
  public CrtBasis wholeBasis() {
    return new CrtBasis(Arrays.copyOf(PRIMES, primesWithin(Integers.powerOfTwo(bits - 2)) + 1));
  }

  /**
   * Where trial division ends. Near it, one more prime costs as much as the powers that it saves.
   */
  public int divisionBound() {
    return bits * bits / 16;
  }

  /** Q, the first prime above every modulus. */
  public BigInteger fieldPrime() {
    return Integers.powerOfTwo(bits).add(BigInteger.valueOf(size.gapToQ()));
  }

  /** The prime that a sum of all x, or of all y, stands for. */
  public BigInteger prime(BigInteger sum) {
    return part(sum, true);
  }

  /** A server's additive share of a prime. Exactly one server leads, and adds the constant. */
  public BigInteger part(BigInteger x, boolean leads) {
    return leads ? floor.add(x).shiftLeft(2).add(THREE) : x.shiftLeft(2);
  }

  /** K, for which φ = 4(K − Σx − Σy). */
  public BigInteger quarter(BigInteger n) {
    return n.subtract(FIVE).shiftRight(2).subtract(floor.shiftLeft(1));
  }

  /** The mean number of candidates, by the prime number theorem. */
  public int expectedCandidates() {
    double odds = 2 / ((k() - 3) * Math.log(2) + Math.log(7));
    for (int prime : sieve.primes()) {
      odds *= prime / (prime - 1.0);
    }
    return (int) Math.round(1 / (odds * odds));
  }

  public int cap() {
    return size.cap();
  }

  /** How many primes from 3 on have a product that is at most the bound. */
  private static int primesWithin(BigInteger bound) {
    int count = 0;
    for (BigInteger product = THREE; product.compareTo(bound) <= 0; ) {
      product = product.multiply(BigInteger.valueOf(PRIMES[++count]));
    }
    return count;
  }
}
