package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Arithmetic.SecretPower;

/** The Miller-Rabin test. It uses secret powers, since a prime found is part of a private key. */
final class MillerRabin {
  /**
   * From this size, a random composite passes 6 rounds with odds under 2^−128 (Damgård, Landrock,
   * Pomerance).
   */
  private static final int LARGE_BITS = 1023;

  private static final int ROUNDS_IF_LARGE = 8;
  private static final int ROUNDS_IF_SMALL = 64;

  private MillerRabin() {}

  static boolean passes(Arithmetic arithmetic, BigInteger candidate) {
    if (candidate.bitLength() <= 2 || candidate.signum() < 0 || !candidate.testBit(0)) {
      return candidate.equals(TWO) || candidate.equals(BigInteger.valueOf(3));
    }
    int rounds = candidate.bitLength() >= LARGE_BITS ? ROUNDS_IF_LARGE : ROUNDS_IF_SMALL;
    // The first round stops nearly every composite, so only the others are worth a batch.
    return passesRounds(arithmetic, candidate, 0, 1)
        && passesRounds(arithmetic, candidate, 1, rounds);
  }

  private static boolean passesRounds(
      Arithmetic arithmetic, BigInteger candidate, int from, int to) {
    BigInteger choices = candidate.subtract(BigInteger.valueOf(3));
    BigInteger minusOne = candidate.subtract(ONE);
    BigInteger oddPart = minusOne.shiftRight(minusOne.getLowestSetBit());
    List<SecretPower> powers = new ArrayList<>();
    for (int round = from; round < to; round++) {
      BigInteger base = pseudoRandom(candidate, round).mod(choices).add(TWO);
      powers.add(new SecretPower(base, oddPart, candidate));
    }
    return arithmetic.secretPowers(powers).stream()
        .noneMatch(power -> provesComposite(arithmetic, power, candidate));
  }

  /**
   * Hashes the candidate to a longer number. A base need not be random, but only look independent
   * of the candidate.
   */
  private static BigInteger pseudoRandom(BigInteger candidate, int round) {
    Bytes block =
        Bytes.concat(
            List.of(Bytes.of(new byte[] {(byte) round}), Bytes.of(candidate.toByteArray())));
    List<Bytes> blocks =
        Stream.iterate(block.sha256(), Bytes::sha256)
            .limit(candidate.bitLength() / 256 + 2)
            .toList();
    return Integers.unsigned(Bytes.concat(blocks));
  }

  private static boolean provesComposite(
      Arithmetic arithmetic, BigInteger ofOddPart, BigInteger candidate) {
    BigInteger minusOne = candidate.subtract(ONE);
    int twos = minusOne.getLowestSetBit();
    BigInteger power = ofOddPart;
    if (power.equals(ONE)) {
      return false;
    }
    for (int i = 1; i < twos && !power.equals(minusOne); i++) {
      power = arithmetic.multiply(power, power, candidate);
    }
    return !power.equals(minusOne);
  }
}
