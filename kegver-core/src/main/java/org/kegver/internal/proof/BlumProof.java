package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;
import static org.kegver.sibling.proof.ProofException.require;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.internal.primes.Crt;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Euclid;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.ProofException;

/**
 * Section 7.4. Statement: n has at most two distinct prime factors, because for each of 128 hashed
 * values y, one of y, −y, wy and −wy has a square root.
 *
 * <p>It does not prove that n is free of squares; the random windows see to that.
 */
public record BlumProof(Bytes classes, Bytes roots) {
  public static final int ROUNDS = 128;
  public static final int CLASS_BYTES = ROUNDS / 4;

  private static final int W_LIMIT = 1 << 16;

  private record Round(int multiplierClass, BigInteger shortRoot) {}

  /** Proves the statement for two primes that are 3 mod 4; empty if their product has no w. */
  static Optional<BlumProof> prove(BigInteger p, BigInteger q, Bytes seed) {
    return multipliers(p.multiply(q)).map(multipliers -> prove(p, q, seed, multipliers));
  }

  private static BlumProof prove(
      BigInteger p, BigInteger q, Bytes seed, List<BigInteger> multipliers) {
    BigInteger n = p.multiply(q);
    BigInteger limit = Integers.isqrt(n);
    Crt crt = new Crt(p, q);
    Roots modP = new Roots(p, multipliers);
    Roots modQ = new Roots(q, multipliers);
    List<Round> rounds =
        values(seed, n).parallelStream()
            .map(y -> round(modP.of(y), modQ.of(y), crt, n, limit))
            .toList();

    byte[] classes = new byte[CLASS_BYTES];
    List<Bytes> roots = new ArrayList<>();
    for (int j = 0; j < ROUNDS; j++) {
      classes[j / 4] |= (byte) (rounds.get(j).multiplierClass() << shift(j));
      roots.add(Integers.toUnsigned(rounds.get(j).shortRoot(), rootBytes(n)));
    }
    return new BlumProof(Bytes.of(classes), Bytes.concat(roots));
  }

  private static Round round(
      List<Optional<BigInteger>> modP,
      List<Optional<BigInteger>> modQ,
      Crt crt,
      BigInteger n,
      BigInteger limit) {
    for (int m = 0; m < modP.size(); m++) {
      if (modP.get(m).isPresent() && modQ.get(m).isPresent()) {
        BigInteger root = crt.combine(modP.get(m).orElseThrow(), modQ.get(m).orElseThrow());
        return new Round(m, Euclid.shortCofactor(n, root, limit));
      }
    }
    throw new IllegalStateException("no multiple is a square, so the arithmetic is faulty");
  }

  /** Checks the proof for a modulus of one of our sizes. */
  public void verify(BigInteger n, Bytes seed) throws ProofException {
    require(n.testBit(0), "the modulus is even");
    int width = rootBytes(n);
    require(roots.length() == ROUNDS * width, "it does not have " + ROUNDS + " roots");
    Optional<List<BigInteger>> multipliers = multipliers(n);
    require(multipliers.isPresent(), "the modulus has a small factor or is a square");

    Arithmetic arithmetic = Arithmetic.current();
    List<BigInteger> values = values(seed, n);
    List<BigInteger> remainders = new ArrayList<>();
    for (int j = 0; j < ROUNDS; j++) {
      BigInteger m = multipliers.orElseThrow().get((classes.at(j / 4) >> shift(j)) & 3);
      BigInteger a = Integers.unsigned(roots.slice(j * width, (j + 1) * width));
      Optional<BigInteger> b =
          Integers.exactRoot(arithmetic.multiply(a.multiply(a), m.multiply(values.get(j)), n));
      require(b.isPresent(), "root " + (j + 1) + " is wrong");
      remainders.add(b.orElseThrow());
    }
    // Without this check, a prover could pass every round with a root of 0.
    require(arithmetic.allCoprime(remainders, n), "a root shares a factor with the modulus");
  }

  /**
   * The multipliers ±1 and ±w. w is the least integer from 2 whose Jacobi symbol modulo n is not 1.
   * The result is empty unless that symbol is −1.
   */
  private static Optional<List<BigInteger>> multipliers(BigInteger n) {
    for (int candidate = 2; candidate < W_LIMIT; candidate++) {
      BigInteger w = BigInteger.valueOf(candidate);
      int symbol = Integers.jacobi(w, n);
      if (symbol != 1) {
        return symbol == 0
            ? Optional.empty()
            : Optional.of(List.of(ONE, ONE.negate(), w, w.negate()));
      }
    }
    return Optional.empty();
  }

  private static List<BigInteger> values(Bytes seed, BigInteger n) {
    return FramedHash.label("blum").add(seed).add(n).draw(ROUNDS, n);
  }

  private static int rootBytes(BigInteger n) {
    return n.bitLength() / 16;
  }

  /** The bit offset of a round's class. The first round takes the first byte's top two bits. */
  private static int shift(int round) {
    return 6 - 2 * (round % 4);
  }

  /** Square roots modulo one prime: (m·y)^e = m^e·y^e, so one power serves all four multipliers. */
  private static final class Roots {
    private final BigInteger prime;
    private final List<BigInteger> multipliers;
    private final List<BigInteger> powers;

    Roots(BigInteger prime, List<BigInteger> multipliers) {
      this.prime = prime;
      this.multipliers = multipliers;
      this.powers = multipliers.stream().map(m -> power(m, prime)).toList();
    }

    /** For each multiplier m, the root of m·y that is itself a square, if m·y has a root. */
    List<Optional<BigInteger>> of(BigInteger y) {
      Arithmetic arithmetic = Arithmetic.current();
      BigInteger power = power(y, prime);
      List<Optional<BigInteger>> roots = new ArrayList<>();
      for (int m = 0; m < multipliers.size(); m++) {
        BigInteger root = arithmetic.multiply(powers.get(m), power, prime);
        BigInteger square = arithmetic.multiply(multipliers.get(m), y, prime);
        boolean isRoot = arithmetic.multiply(root, root, prime).equals(square);
        roots.add(isRoot ? Optional.of(root) : Optional.empty());
      }
      return roots;
    }

    private static BigInteger power(BigInteger base, BigInteger prime) {
      return Arithmetic.current().secretPower(base.mod(prime), prime.add(ONE).shiftRight(2), prime);
    }
  }
}
