package org.kegver.sibling.proof;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.internal.primes.Crt;
import org.kegver.sibling.math.Arithmetic;

/**
 * The safe primes of a group's modulus, and the logarithm aᵢ of each generator to the base h.
 * Whoever has any of them can forge RSA transcripts; they reveal no user's key.
 */
public record Trapdoor(BigInteger p, BigInteger q, List<BigInteger> logarithms) {
  public Trapdoor {
    logarithms = List.copyOf(logarithms);
  }

  /** Picks the logarithms for two safe primes. */
  public static Trapdoor random(BigInteger p, BigInteger q, HedgedRandom hedge) {
    BigInteger order = order(p, q);
    return new Trapdoor(
        p, q, Stream.generate(() -> hedge.below(order)).limit(FujisakiOkamoto.GENERATORS).toList());
  }

  /** The number o of squares mod N. */
  public BigInteger order() {
    return order(p, q);
  }

  private static BigInteger order(BigInteger p, BigInteger q) {
    return p.subtract(ONE).multiply(q.subtract(ONE)).shiftRight(2);
  }

  /** A group with this trapdoor. A random square generates all squares, save with odds 2^−1000. */
  public FujisakiOkamoto newGroup(HedgedRandom hedge) {
    BigInteger modulus = p.multiply(q);
    BigInteger root = hedge.below(modulus);
    BigInteger h = Arithmetic.current().multiply(root, root, modulus);
    return new FujisakiOkamoto(modulus, h, powers(h, logarithms));
  }

  public List<BigInteger> powers(BigInteger base, List<BigInteger> exponents) {
    Crt crt = new Crt(p, q);
    return exponents.parallelStream().map(exponent -> crt.secretPower(base, exponent)).toList();
  }

  @Override
  public String toString() {
    return "Trapdoor[secret]";
  }
}
