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
import org.kegver.sibling.math.Arithmetic.SecretPower;
import org.kegver.sibling.math.Barrett;
import org.kegver.sibling.math.Cores;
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

  /** The rounds whose powers are computed in one call. */
  private static final int BATCH = 4;

  private record Round(int multiplierClass, BigInteger shortRoot) {}

  /** Proves the statement for two primes that are 3 mod 4; empty if their product has no w. */
  static Optional<BlumProof> prove(BigInteger p, BigInteger q, Bytes seed) {
    return multipliers(p.multiply(q)).map(multipliers -> prove(p, q, seed, multipliers));
  }

  private static BlumProof prove(
      BigInteger p, BigInteger q, Bytes seed, List<BigInteger> multipliers) {
    BigInteger n = p.multiply(q);
    Roots roots = new Roots(p, q, multipliers);
    List<BigInteger> values = values(seed, n);
    List<Round> rounds =
        Cores.ALL
            .map(ROUNDS / BATCH, i -> roots.of(values.subList(i * BATCH, (i + 1) * BATCH)))
            .stream()
            .flatMap(List::stream)
            .toList();

    byte[] classes = new byte[CLASS_BYTES];
    List<Bytes> encoded = new ArrayList<>();
    for (int j = 0; j < ROUNDS; j++) {
      classes[j / 4] |= (byte) (rounds.get(j).multiplierClass() << shift(j));
      encoded.add(Integers.toUnsigned(rounds.get(j).shortRoot(), rootBytes(n)));
    }
    return new BlumProof(Bytes.of(classes), Bytes.concat(encoded));
  }

  /** Checks the proof for a modulus of one of our sizes, on one core. */
  public void verify(BigInteger n, Bytes seed) throws ProofException {
    verify(n, seed, Cores.ONE);
  }

  public void verify(BigInteger n, Bytes seed, Cores cores) throws ProofException {
    require(n.testBit(0), "the modulus is even");
    int width = rootBytes(n);
    require(roots.length() == ROUNDS * width, "it does not have " + ROUNDS + " roots");
    Optional<List<BigInteger>> multipliers = multipliers(n);
    require(multipliers.isPresent(), "the modulus has a small factor or is a square");

    Barrett modN = new Barrett(n);
    List<BigInteger> values = values(seed, n);
    List<Optional<BigInteger>> found =
        cores.map(
            ROUNDS,
            j -> {
              BigInteger m = multipliers.orElseThrow().get((classes.at(j / 4) >> shift(j)) & 3);
              BigInteger a = Integers.unsigned(roots.slice(j * width, (j + 1) * width));
              return Integers.exactRoot(modN.multiply(a.multiply(a), m.multiply(values.get(j))));
            });
    int wrong = found.indexOf(Optional.empty());
    require(wrong < 0, "root " + (wrong + 1) + " is wrong");
    List<BigInteger> remainders = found.stream().map(Optional::orElseThrow).toList();
    // Without this check, a prover could pass every round with a root of 0.
    require(
        Arithmetic.current().allCoprime(remainders, n), "a root shares a factor with the modulus");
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

  /**
   * Square roots modulo p·q. For each prime, (m·y)^e = m^e·y^e with e = (prime + 1)/4, so one power
   * serves all four multipliers.
   */
  private static final class Roots {
    /** x^e modulo p and q. Its square is x if x has a root, and otherwise −x. */
    private record Power(
        BigInteger modP, BigInteger modQ, boolean squareModP, boolean squareModQ) {}

    private final Arithmetic arithmetic = Arithmetic.current();
    private final BigInteger p;
    private final BigInteger q;
    private final BigInteger n;
    private final BigInteger limit;
    private final Crt crt;
    private final List<Power> ofMultipliers;

    Roots(BigInteger p, BigInteger q, List<BigInteger> multipliers) {
      this.p = p;
      this.q = q;
      this.n = p.multiply(q);
      this.limit = Integers.isqrt(n);
      this.crt = new Crt(p, q);
      this.ofMultipliers = powers(multipliers);
    }

    List<Round> of(List<BigInteger> values) {
      return powers(values).stream().map(this::round).toList();
    }

    /** Finds the multiplier m for which m·y is a square, and the root that is itself one. */
    private Round round(Power ofY) {
      for (int m = 0; m < ofMultipliers.size(); m++) {
        Power ofM = ofMultipliers.get(m);
        if (ofM.squareModP() == ofY.squareModP() && ofM.squareModQ() == ofY.squareModQ()) {
          BigInteger root =
              crt.combine(
                  arithmetic.multiply(ofM.modP(), ofY.modP(), p),
                  arithmetic.multiply(ofM.modQ(), ofY.modQ(), q));
          return new Round(m, Euclid.shortCofactor(n, root, limit));
        }
      }
      throw new IllegalStateException("no multiple is a square, so the arithmetic is faulty");
    }

    private List<Power> powers(List<BigInteger> values) {
      BigInteger forP = p.add(ONE).shiftRight(2);
      BigInteger forQ = q.add(ONE).shiftRight(2);
      List<SecretPower> asked = new ArrayList<>();
      for (BigInteger value : values) {
        asked.add(new SecretPower(value.mod(p), forP, p));
        asked.add(new SecretPower(value.mod(q), forQ, q));
      }
      List<BigInteger> results = arithmetic.secretPowers(asked);
      List<Power> powers = new ArrayList<>();
      for (int i = 0; i < results.size(); i += 2) {
        BigInteger modP = results.get(i);
        BigInteger modQ = results.get(i + 1);
        powers.add(
            new Power(modP, modQ, isRoot(modP, asked.get(i)), isRoot(modQ, asked.get(i + 1))));
      }
      return powers;
    }

    private boolean isRoot(BigInteger result, SecretPower power) {
      return arithmetic.multiply(result, result, power.modulus()).equals(power.base());
    }
  }
}
