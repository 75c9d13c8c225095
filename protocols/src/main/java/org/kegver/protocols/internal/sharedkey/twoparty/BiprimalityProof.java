package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.kegver.protocols.internal.sharedkey.keygen.Biprimality.magnitude;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.keygen.Biprimality;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FujisakiOkamoto;

/**
 * The biprimality test on tossed bases, in which each party proves that it raised the base to the s
 * that it has committed to. It rests on the {@link ProductProof} and the {@link SumProof}, and does
 * not rule out prime powers.
 *
 * <p>A challenge is one bit, since the units modulo n may have small subgroups, and is tossed,
 * since a hashed one could be retried. So a wrong n survives a base by luck or by a lie with odds
 * of 3/4 at most.
 */
record BiprimalityProof(Run run, PrimeLayout layout, ProductProof.Commitments commitments) {
  /** (3/4)^200 is 2^−83. */
  static final int BASES = 200;

  /** For one base: the commitment D to the mask of s, and the base to that mask. */
  private record Announcement(BigInteger commitment, BigInteger power) {}

  void run(Candidate candidate) {
    BigInteger n = candidate.n();
    List<BigInteger> bases = Biprimality.tossBases(run, n, BASES);
    List<BigInteger> theirPowers = test(candidate, bases);

    FujisakiOkamoto proving = commitments.groups().other();
    FujisakiOkamoto verifying = commitments.groups().own();
    List<Integer> ourSizes = sizes(proving);
    List<List<BigInteger>> masks =
        Stream.generate(() -> Responses.masks(run.coins(), ourSizes)).limit(BASES).toList();
    MessageWriter announcements = new MessageWriter();
    run.workers()
        .map(BASES, j -> announce(bases.get(j), masks.get(j), n))
        .forEach(
            each ->
                announcements.below(each.commitment(), proving.modulus()).below(each.power(), n));
    List<Announcement> announced =
        run.swap(
            "masks of the test",
            announcements,
            in ->
                in.list(
                    BASES,
                    item -> new Announcement(item.below(verifying.modulus()), item.below(n))));

    BigInteger bits = Integers.unsigned(run.toss("challenges to the test"));
    List<BigInteger> secrets =
        List.of(commitments.own().values().get(0), commitments.own().blinder());
    MessageWriter responses = new MessageWriter();
    for (int j = 0; j < BASES; j++) {
      Responses.write(
          responses, Responses.to(bits.testBit(j) ? ONE : ZERO, masks.get(j), secrets), ourSizes);
    }
    List<Integer> theirSizes = sizes(verifying);
    List<List<BigInteger>> z =
        run.swap(
            "responses of the test",
            responses,
            in -> in.list(BASES, item -> Responses.read(item, theirSizes)));

    List<Announcement> implied =
        run.workers()
            .map(
                BASES,
                j -> implied(bases.get(j), theirPowers.get(j), z.get(j), bits.testBit(j), n));
    for (int j = 0; j < BASES; j++) {
      Deviation.unless(
          implied.get(j).commitment().equals(announced.get(j).commitment()),
          "its responses in the biprimality test do not open its commitment");
      Deviation.unless(
          implied.get(j).power().equals(announced.get(j).power()),
          "its answers in the biprimality test are not powers to its committed shares");
    }
  }

  /** Each reveals |γ^s|, and their product must be ±γ^K. Returns the other party's. */
  private List<BigInteger> test(Candidate candidate, List<BigInteger> bases) {
    BigInteger n = candidate.n();
    Arithmetic arithmetic = Arithmetic.current();
    List<BigInteger> own =
        run.workers()
            .map(BASES, j -> magnitude(arithmetic.secretPower(bases.get(j), candidate.s(), n), n));
    List<BigInteger> theirs =
        run.exchange(
                "full test",
                new MessageWriter().allBelow(own, n),
                party -> in -> in.allBelow(BASES, n))
            .get(1 - run.self());
    List<BigInteger> wholes =
        run.workers().map(BASES, j -> arithmetic.publicPower(bases.get(j), layout.quarter(n), n));
    for (int j = 0; j < BASES; j++) {
      Deviation.unless(
          magnitude(arithmetic.multiply(own.get(j), theirs.get(j), n), n)
              .equals(magnitude(wholes.get(j), n)),
          "the modulus passed the first biprimality test, and fails the full one");
    }
    return theirs;
  }

  private Announcement announce(BigInteger base, List<BigInteger> masks, BigInteger n) {
    return new Announcement(
        commitments.groups().other().commit(masks.subList(0, 1), masks.get(1)),
        magnitude(Arithmetic.current().secretPower(base, masks.get(0), n), n));
  }

  /** What the other party must have announced, for these responses to be right. */
  private Announcement implied(
      BigInteger base, BigInteger claimed, List<BigInteger> z, boolean bit, BigInteger n) {
    Arithmetic arithmetic = Arithmetic.current();
    BigInteger power = arithmetic.publicPower(base, z.get(0), n);
    return new Announcement(
        commitments
            .groups()
            .own()
            .recommit(z.subList(0, 1), z.get(1), commitments.other(), bit ? ONE : ZERO),
        magnitude(bit ? arithmetic.multiply(power, claimed, n) : power, n));
  }

  /** The sizes in bits of s and of its blinder. */
  private List<Integer> sizes(FujisakiOkamoto group) {
    return List.of(SumProof.size(layout), group.blinderSize());
  }
}
