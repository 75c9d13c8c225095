package org.kegver.internal.proof;

import static org.kegver.sibling.proof.ProofException.require;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.HedgedRandom;
import org.kegver.sibling.proof.ProofException;
import org.kegver.sibling.proof.Trapdoor;

/**
 * Section 4. Statement: every generator is a power of h, so commitments hide from the CA.
 *
 * <p>It does not prove that N is hard to factor, nor that the trapdoor is gone.
 */
public record SetupProof(Bytes challenge, List<BigInteger> responses) {
  public static final int ROUNDS = 128;
  public static final int CHALLENGE_BYTES = 32;

  public SetupProof {
    responses = List.copyOf(responses);
  }

  /** Proves the statement for the parameters whose body has this DER. */
  public static SetupProof prove(
      FujisakiOkamoto group, Trapdoor trapdoor, Bytes body, HedgedRandom hedge) {
    BigInteger order = trapdoor.order();
    List<BigInteger> masks = Stream.generate(() -> hedge.below(order)).limit(ROUNDS).toList();
    Bytes challenge = challenge(body, trapdoor.powers(group.h(), masks));
    List<List<BigInteger>> bits = bits(challenge);
    return new SetupProof(
        challenge,
        IntStream.range(0, ROUNDS)
            .mapToObj(
                j -> masks.get(j).subtract(dot(bits.get(j), trapdoor.logarithms())).mod(order))
            .toList());
  }

  /** Checks the proof, on all cores. */
  public void verify(FujisakiOkamoto group, Bytes body) throws ProofException {
    require(
        responses.stream().allMatch(response -> Integers.isBelow(response, group.modulus())),
        "a response is out of range");
    List<List<BigInteger>> bits = bits(challenge);
    List<BigInteger> commitments =
        IntStream.range(0, ROUNDS)
            .parallel()
            .mapToObj(j -> group.commitPublic(bits.get(j), responses.get(j)))
            .toList();
    require(challenge(body, commitments).equals(challenge), "its equations do not hold");
  }

  public static Bytes challenge(Bytes body, List<BigInteger> commitments) {
    return FramedHash.label("setup").add(body).addAll(commitments).hash(CHALLENGE_BYTES);
  }

  /** For each round, one bit per generator: the low bits of a 16-bit word, lowest first. */
  public static List<List<BigInteger>> bits(Bytes challenge) {
    Bytes words = FramedHash.label("setup-bits").add(challenge).hash(2 * ROUNDS);
    return IntStream.range(0, ROUNDS)
        .map(j -> (words.at(2 * j) << 8) | words.at(2 * j + 1))
        .mapToObj(
            word ->
                IntStream.range(0, FujisakiOkamoto.GENERATORS)
                    .mapToObj(i -> BigInteger.valueOf((word >> i) & 1))
                    .toList())
        .toList();
  }

  private static BigInteger dot(List<BigInteger> left, List<BigInteger> right) {
    return IntStream.range(0, left.size())
        .mapToObj(i -> left.get(i).multiply(right.get(i)))
        .reduce(BigInteger.ZERO, BigInteger::add);
  }
}
