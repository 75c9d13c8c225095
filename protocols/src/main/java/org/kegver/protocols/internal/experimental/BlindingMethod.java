package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.ONE;
import static org.kegver.protocols.internal.experimental.Attempt.BASE;
import static org.kegver.protocols.internal.experimental.Attempt.HIDING_BITS;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;

/** One of the paper's three ways to have servers test numbers that they do not see. */
sealed interface BlindingMethod {
  int servers();

  int primeBits();

  /** How many candidates must be prime at once. */
  int primes();

  int modulusBits();

  /** Hides the candidates in a modulus and exponents. */
  Attempt blind(List<BigInteger> candidates, Coins coins);

  /** Draws fresh numbers for each attempt, since a gcd reveals a prime that two moduli share. */
  default Attempt draw(Coins coins) {
    List<BigInteger> candidates = new ArrayList<>();
    while (candidates.size() < primes()) {
      candidates.add(SievedCandidates.draw(primeBits(), coins));
    }
    return blind(candidates, coins);
  }

  default double expectedAttempts() {
    return Math.pow(SievedCandidates.perPrime(primeBits()), primes());
  }

  /** A method for N = p·R, where R is random. */
  sealed interface Unbalanced extends BlindingMethod {
    UnbalancedSizes sizes();

    @Override
    default int primeBits() {
      return sizes().prime();
    }

    @Override
    default int primes() {
      return 1;
    }

    @Override
    default int modulusBits() {
      return sizes().modulus();
    }
  }

  /** Section 3.1: the servers' exponents differ by (p − 1)/2. Together they can factor N. */
  record TwoServers(UnbalancedSizes sizes) implements Unbalanced {
    @Override
    public int servers() {
      return 2;
    }

    @Override
    public Attempt blind(List<BigInteger> candidates, Coins coins) {
      BigInteger p = candidates.get(0);
      return new Attempt(
          candidates,
          p.multiply(SievedCandidates.odd(sizes.cofactor(), coins)),
          split(p.shiftRight(1), sizes.prime(), coins),
          powers -> isEqualUpToSign(powers.get(0).get(0), powers.get(1).get(0), p));
    }
  }

  /**
   * Section 3.2: the exponent is z = r + a·(p − 1)/2, and the client raises only to the short r.
   * That z does not help to factor N is the paper's unproved assumption.
   *
   * @param digits into how many parts r is cut for a multi-exponentiation, whose bases the server
   *     computes; 1 for a plain power
   */
  record OneServer(UnbalancedSizes sizes, int digits) implements Unbalanced {
    /** The best known attack takes 2^(SHORT_BITS/2) steps. */
    static final int SHORT_BITS = 256;

    static final int PAPERS_DIGITS = 4;

    /** Uses digits only in pure Java, the one back end whose secret powers share squarings. */
    static OneServer fastest(UnbalancedSizes sizes) {
      return new OneServer(
          sizes, Arithmetic.current().equals(Arithmetic.java()) ? PAPERS_DIGITS : 1);
    }

    @Override
    public int servers() {
      return 1;
    }

    @Override
    public Attempt blind(List<BigInteger> candidates, Coins coins) {
      BigInteger p = candidates.get(0);
      int digitBits = SHORT_BITS / digits;
      // 2z ≡ 2r − a (mod p). A short a would make 2z a near multiple of p, which a lattice finds.
      BigInteger z = coins.ofSize(sizes.prime() + HIDING_BITS).multiply(p.shiftRight(1));
      List<BigInteger> r = new ArrayList<>();
      List<BigInteger> exponents = new ArrayList<>();
      for (int i = 0; i < digits; i++) {
        r.add(coins.ofSize(digitBits));
        z = z.add(r.get(i).shiftLeft(i * digitBits));
        exponents.add(Integers.powerOfTwo(i * digitBits));
      }
      // The client knows the lowest digit's base already, so that slot carries z instead.
      exponents.set(0, z);
      return new Attempt(
          candidates,
          p.multiply(SievedCandidates.odd(sizes.cofactor(), coins)),
          List.of(exponents),
          powers -> {
            List<BigInteger> bases = new ArrayList<>(powers.get(0));
            BigInteger x = bases.set(0, BASE);
            return isEqualUpToSign(x, Arithmetic.current().productOfSecretPowers(bases, r, p), p);
          });
    }
  }

  /**
   * Section 4: N = p·q, and the servers' exponents differ by φ(N)/2. The paper's φ(N)/4 gives ±1
   * only where the base has the Jacobi symbol 1, and so would lose half of the good moduli.
   */
  record Standard(int modulusBits) implements BlindingMethod {
    @Override
    public int servers() {
      return 2;
    }

    @Override
    public int primeBits() {
      return modulusBits / 2;
    }

    @Override
    public int primes() {
      return 2;
    }

    @Override
    public Attempt blind(List<BigInteger> candidates, Coins coins) {
      BigInteger p = candidates.get(0);
      BigInteger q = candidates.get(1);
      BigInteger n = p.multiply(q);
      return new Attempt(
          candidates,
          n,
          split(n.subtract(p).subtract(q).add(ONE).shiftRight(1), modulusBits, coins),
          powers -> powers.get(0).equals(powers.get(1)));
    }
  }

  /** Exponents for two servers. The paper's are only as long as the secret, and so leak bits. */
  private static List<List<BigInteger>> split(BigInteger difference, int bits, Coins coins) {
    BigInteger mask = coins.ofSize(bits + HIDING_BITS);
    return List.of(List.of(mask), List.of(mask.add(difference)));
  }

  /** Ignores the sign, since it is the base's Legendre symbol, which no server may learn. */
  private static boolean isEqualUpToSign(BigInteger x, BigInteger y, BigInteger p) {
    BigInteger left = x.mod(p);
    BigInteger right = y.mod(p);
    return left.equals(right) || left.add(right).equals(p);
  }
}
