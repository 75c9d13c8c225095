package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.kegver.Edits;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Euclid;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;

/** Section 7.4, on moduli of 1024 bits for speed. */
class BlumProofTest {
  private static final Bytes SEED = Bytes.utf8("seed");
  private static final BigInteger THREE = BigInteger.valueOf(3);
  private static final BigInteger FOUR = BigInteger.valueOf(4);
  private static final BigInteger P =
      nextPrime(BigInteger.valueOf(13).shiftLeft(508).add(THREE), FOUR);
  private static final BigInteger Q =
      nextPrime(BigInteger.valueOf(15).shiftLeft(508).add(THREE), FOUR);
  private static final BigInteger N = P.multiply(Q);
  private static final BlumProof HONEST = BlumProof.prove(P, Q, SEED).orElseThrow();

  @Test
  void honestProofIsThatOfTheProtocolsText() throws Exception {
    HONEST.verify(N, SEED);

    assertThat(HONEST).isEqualTo(byTheText(N, squares(P, Q), leastWithSymbolMinusOne(N)));
  }

  @Test
  void proofForAnotherSeed() {
    assertThatThrownBy(() -> HONEST.verify(N, Bytes.EMPTY)).hasMessage("root 1 is wrong");
  }

  @Test
  void wrongClassInEachRound() {
    for (int round = 0; round < 128; round++) {
      BlumProof forged =
          new BlumProof(
              Edits.xor(HONEST.classes(), round / 4, 0x40 >> (2 * (round % 4))), HONEST.roots());

      assertThatThrownBy(() -> forged.verify(N, SEED))
          .hasMessage("root " + (round + 1) + " is wrong");
    }
  }

  @Test
  void evenModulus() {
    assertThatThrownBy(() -> HONEST.verify(N.add(ONE), SEED)).hasMessage("the modulus is even");
  }

  /** Modulo the square of a prime, y or −y always has a root. */
  @Test
  void squareOfAPrimeHasTrueRootsButNoW() {
    BigInteger n = P.multiply(P);
    BlumProof forged = byTheText(n, P.multiply(P.shiftRight(1)), ONE);

    assertThatThrownBy(() -> forged.verify(n, SEED)).hasMessageContaining("is a square");
  }

  /** n is a square modulo every prime below its small factor, so that is the first symbol not 1. */
  @Test
  void smallFactorGivesSymbolZeroThoughALaterWHasTrueRoots() {
    BigInteger small = BigInteger.valueOf(499);
    BigInteger stride =
        IntStream.range(2, 499)
            .mapToObj(BigInteger::valueOf)
            .filter(l -> l.isProbablePrime(32))
            .reduce(FOUR, BigInteger::multiply);
    BigInteger large = nextPrime(TWO.pow(1015).divide(stride).multiply(stride).add(small), stride);
    BigInteger n = small.multiply(large);
    BlumProof forged = byTheText(n, squares(small, large), leastWithSymbolMinusOne(n));

    assertThat(FramedHash.label("blum").add(SEED).add(n).draw(128, n))
        .allMatch(y -> y.gcd(n).equals(ONE));
    assertThatThrownBy(() -> forged.verify(n, SEED)).hasMessageContaining("has a small factor");
    assertThat(BlumProof.prove(small, large, SEED)).isEmpty();
  }

  /** A prover for any n whose number of squares is known and odd. */
  private static BlumProof byTheText(BigInteger n, BigInteger squares, BigInteger w) {
    List<BigInteger> multipliers = List.of(ONE, ONE.negate(), w, w.negate());
    BigInteger limit = n.sqrt();
    BigInteger classes = ZERO;
    List<Bytes> roots = new ArrayList<>();
    for (BigInteger y : FramedHash.label("blum").add(SEED).add(n).draw(128, n)) {
      for (int m = 0; m < 4; m++) {
        BigInteger multiple = multipliers.get(m).multiply(y).mod(n);
        BigInteger root = multiple.modPow(squares.add(ONE).shiftRight(1), n);
        if (root.modPow(TWO, n).equals(multiple)) {
          classes = classes.shiftLeft(2).add(BigInteger.valueOf(m));
          roots.add(Integers.toUnsigned(Euclid.shortCofactor(n, root, limit), 64));
          break;
        }
      }
    }
    assertThat(roots).hasSize(128);
    return new BlumProof(Integers.toUnsigned(classes, 32), Bytes.concat(roots));
  }

  private static BigInteger squares(BigInteger p, BigInteger q) {
    return p.shiftRight(1).multiply(q.shiftRight(1));
  }

  private static BigInteger leastWithSymbolMinusOne(BigInteger n) {
    return Stream.iterate(TWO, ONE::add)
        .filter(w -> Integers.jacobi(w, n) == -1)
        .findFirst()
        .orElseThrow();
  }

  private static BigInteger nextPrime(BigInteger first, BigInteger stride) {
    return Stream.iterate(first, stride::add)
        .filter(p -> p.isProbablePrime(64))
        .findFirst()
        .orElseThrow();
  }
}
