package org.kegver.sibling.proof;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.kegver.sibling.proof.ProofException.require;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Cores;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;

/**
 * Section 7.3. Statement: the prover knows the integers v inside a commitment Cv, and a witness x,
 * on which some quadratic forms F(1, v, x) are all zero.
 *
 * <p>It bounds each integer only loosely, to 256 bits more than its size. It checks no term whose
 * degree is not exactly 2.
 */
public record IntegerProof(
    BigInteger witnessCommitment,
    BigInteger crossCommitment,
    Bytes challenge,
    List<BigInteger> shareResponses,
    List<BigInteger> witnessResponses,
    List<BigInteger> blinderResponses) {
  public static final int CHALLENGE_BYTES = 16;
  public static final int BLINDERS = 3;

  /** A mask's extra bits: 128 for the challenge, and 128 to hide challenge times value. */
  public static final int MASK_BITS = 256;

  /** What is to be proved. */
  public interface Statement {
    /** The size in bits of each integer of v. */
    List<Integer> shareSizes();

    /** The size in bits of each integer of x. */
    List<Integer> witnessSizes();

    /** Evaluates the forms F. Every term must have degree exactly 2 in (one, v, x). */
    List<BigInteger> forms(BigInteger one, List<BigInteger> v, List<BigInteger> x);

    /** Starts the challenge's hash, which must already cover Cv and every constant of F. */
    FramedHash beginChallenge();
  }

  public IntegerProof {
    shareResponses = List.copyOf(shareResponses);
    witnessResponses = List.copyOf(witnessResponses);
    blinderResponses = List.copyOf(blinderResponses);
  }

  /**
   * Proves the statement. With odds 2^−123 a response is negative and the proof does not verify.
   */
  public static IntegerProof prove(
      FujisakiOkamoto group,
      Statement statement,
      Opening share,
      List<BigInteger> x,
      HedgedRandom hedge) {
    List<BigInteger> v = share.values();
    BigInteger wx = hedge.ofSize(group.blinderSize());
    BigInteger wt = hedge.ofSize(group.blinderSize());
    List<BigInteger> mv = masks(statement.shareSizes(), hedge);
    List<BigInteger> mx = masks(statement.witnessSizes(), hedge);
    List<BigInteger> mw = masks(blinderSizes(group), hedge);

    List<BigInteger> ofMasks = statement.forms(ZERO, mv, mx);
    List<BigInteger> ofSums =
        statement.forms(ONE, zip(mv, v, BigInteger::add), zip(mx, x, BigInteger::add));
    List<BigInteger> cross = zip(ofSums, ofMasks, BigInteger::subtract);

    // The forms of the masks outgrow the cross terms, and the responses show their lengths anyway.
    List<Integer> crossSizes =
        statement.forms(ONE, mv, mx).stream().map(BigInteger::bitLength).toList();

    // Cx, Ct, Dv, Dx and Dt.
    List<Supplier<BigInteger>> tasks =
        List.of(
            () -> group.commit(x, statement.witnessSizes(), wx),
            () -> group.commit(cross, crossSizes, wt),
            () -> group.commit(mv, mw.get(0)),
            () -> group.commit(mx, mw.get(1)),
            () -> group.commit(ofMasks, mw.get(2)));
    List<BigInteger> commitments = Cores.ALL.map(tasks.size(), i -> tasks.get(i).get());
    Bytes challenge = challenge(statement, commitments);

    BigInteger c = Integers.unsigned(challenge);
    BinaryOperator<BigInteger> respond = (mask, value) -> mask.subtract(c.multiply(value));
    return new IntegerProof(
        commitments.get(0),
        commitments.get(1),
        challenge,
        zip(mv, v, respond),
        zip(mx, x, respond),
        zip(mw, List.of(share.blinder(), wx, wt), respond));
  }

  /** Checks the proof on one core. */
  public void verify(FujisakiOkamoto group, Statement statement, BigInteger shareCommitment)
      throws ProofException {
    verify(group, statement, shareCommitment, Cores.ONE);
  }

  /** Checks the proof. All sizes are checked before any arithmetic is done on the values. */
  public void verify(
      FujisakiOkamoto group, Statement statement, BigInteger shareCommitment, Cores cores)
      throws ProofException {
    List<BigInteger> commitments = List.of(shareCommitment, witnessCommitment, crossCommitment);
    for (BigInteger commitment : commitments) {
      require(group.isInRange(commitment), "a commitment is out of range");
    }
    requireBounded(shareResponses, statement.shareSizes());
    requireBounded(witnessResponses, statement.witnessSizes());
    requireBounded(blinderResponses, blinderSizes(group));

    BigInteger c = Integers.unsigned(challenge);
    List<BigInteger> ofResponses = statement.forms(c.negate(), shareResponses, witnessResponses);
    List<List<BigInteger>> responses = List.of(shareResponses, witnessResponses, ofResponses);
    // Dv, Dx and Dt.
    List<BigInteger> d =
        cores.map(
            BLINDERS,
            i -> group.recommit(responses.get(i), blinderResponses.get(i), commitments.get(i), c));
    require(
        challenge(
                statement,
                List.of(witnessCommitment, crossCommitment, d.get(0), d.get(1), d.get(2)))
            .equals(challenge),
        "the equations do not hold");
  }

  /** Bounds the responses. Without this bound, the range equations would prove nothing. */
  private static void requireBounded(List<BigInteger> responses, List<Integer> sizes)
      throws ProofException {
    require(responses.size() == sizes.size(), "the number of responses is wrong");
    for (int i = 0; i < sizes.size(); i++) {
      require(
          Integers.isBelow(responses.get(i), Integers.powerOfTwo(sizes.get(i) + MASK_BITS)),
          "a response is out of range");
    }
  }

  private static Bytes challenge(Statement statement, List<BigInteger> commitments) {
    return statement.beginChallenge().addAll(commitments).hash(CHALLENGE_BYTES);
  }

  private static List<Integer> blinderSizes(FujisakiOkamoto group) {
    return Collections.nCopies(BLINDERS, group.blinderSize());
  }

  private static List<BigInteger> masks(List<Integer> sizes, HedgedRandom hedge) {
    return sizes.stream().map(size -> hedge.ofSize(size + MASK_BITS)).toList();
  }

  private static List<BigInteger> zip(
      List<BigInteger> left, List<BigInteger> right, BinaryOperator<BigInteger> operator) {
    return IntStream.range(0, left.size())
        .mapToObj(i -> operator.apply(left.get(i), right.get(i)))
        .toList();
  }
}
