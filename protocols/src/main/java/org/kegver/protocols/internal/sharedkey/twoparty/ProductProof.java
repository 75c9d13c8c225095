package org.kegver.protocols.internal.sharedkey.twoparty;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.PrivateExponent;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.twoparty.ProductStatement.Revealed;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;
import org.kegver.sibling.proof.HedgedRandom;
import org.kegver.sibling.proof.IntegerProof;
import org.kegver.sibling.proof.ProofException;

/**
 * Each party commits to its shares of the survivor's factors, and they prove to each other that
 * these are in range and multiply to n: see {@link ProductStatement}. It does not show that they
 * are prime.
 */
record ProductProof(
    Run run, PrimeLayout layout, CommitmentGroups groups, Gilboa gilboa, SecureRandom random) {
  private static final int CHALLENGE_BYTES = 16;

  /**
   * The end of a proof that held.
   *
   * @param commitments to values that begin with x and y
   * @param remainders each party's proven s mod e, if they were wanted
   */
  record Proven(Commitments commitments, List<BigInteger> remainders) {}

  /**
   * What a party holds once both have committed.
   *
   * @param own the secret contents of this party's commitment
   * @param other the other party's commitment
   */
  record Commitments(CommitmentGroups groups, Opening own, BigInteger other) {}

  private record Answer(BigInteger sigma, Optional<BigInteger> remainder) {}

  Proven run(Candidate candidate, boolean withRemainders) {
    Opening own = new Opening(values(candidate), run.coins().ofSize(groups.other().blinderSize()));
    BigInteger ours =
        groups
            .other()
            .commit(own.values(), ProductStatement.sizes(layout, run.self()), own.blinder());
    BigInteger theirs =
        run.swap(
            "commitment",
            new MessageWriter().below(ours, groups.other().modulus()),
            in -> in.below(groups.own().modulus()));
    Revealed revealed =
        reveal(
            candidate,
            own.values(),
            run.self() == 0 ? List.of(ours, theirs) : List.of(theirs, ours),
            withRemainders);
    BigInteger sum = revealed.sigmas().get(0).add(revealed.sigmas().get(1));
    Deviation.unless(
        sum.subtract(revealed.c().multiply(candidate.n())).mod(layout.fieldPrime()).signum() == 0,
        "the modulus is not the product of the shared factors");
    Commitments commitments = new Commitments(groups, own, theirs);
    swapProofs(revealed, commitments);
    return new Proven(commitments, revealed.remainders());
  }

  /** The values to commit to: (x, y, a, b, u) for party 0, and (x, y, v) for party 1. */
  private List<BigInteger> values(Candidate candidate) {
    BigInteger Q = layout.fieldPrime();
    BigInteger x = candidate.x();
    BigInteger y = candidate.y();
    if (run.self() == 1) {
      return List.of(x, y, gilboa.cross(layout.part(x, false), layout.part(y, false), Q));
    }
    BigInteger a = run.coins().below(Q);
    BigInteger b = run.coins().below(Q);
    return List.of(x, y, a, b, gilboa.cross(a, b, Q));
  }

  private Revealed reveal(
      Candidate candidate,
      List<BigInteger> values,
      List<BigInteger> commitments,
      boolean withRemainders) {
    BigInteger Q = layout.fieldPrime();
    BigInteger c =
        Integers.unsigned(run.toss("challenge to the product").slice(0, CHALLENGE_BYTES));
    BigInteger p = layout.part(candidate.x(), run.self() == 0);
    BigInteger q = layout.part(candidate.y(), run.self() == 0);
    BigInteger sigma = c.multiply(p).multiply(q).subtract(values.get(values.size() - 1));
    List<BigInteger> masked;
    if (run.self() == 0) {
      masked =
          List.of(c.multiply(p).add(values.get(2)).mod(Q), c.multiply(q).add(values.get(3)).mod(Q));
      run.tell("masked factors", new MessageWriter().allBelow(masked, Q).toBytes());
    } else {
      masked = run.hear("masked factors", in -> in.allBelow(2, Q));
      sigma = sigma.add(masked.get(0).multiply(q)).add(masked.get(1).multiply(p));
    }

    MessageWriter own = new MessageWriter().below(sigma.mod(Q), Q);
    if (withRemainders) {
      own.below(PrivateExponent.remainder(candidate), PrimeLayout.E);
    }
    List<Answer> answers =
        run.exchange(
            "check of the product",
            own,
            party ->
                in ->
                    new Answer(
                        in.below(Q),
                        withRemainders ? Optional.of(in.below(PrimeLayout.E)) : Optional.empty()));
    FramedHash context = run.hash("product");
    groups.fingerprints().forEach(context::add);
    return new Revealed(
        context.hash(Coins.SEED_BYTES),
        candidate.n(),
        commitments,
        c,
        masked.get(0),
        masked.get(1),
        answers.stream().flatMap(answer -> answer.remainder().stream()).toList(),
        answers.stream().map(Answer::sigma).toList());
  }

  private void swapProofs(Revealed revealed, Commitments commitments) {
    ProductStatement ours = new ProductStatement(layout, run.self(), revealed);
    ProductStatement theirs = new ProductStatement(layout, 1 - run.self(), revealed);
    Opening own = commitments.own();
    List<BigInteger> witness = ours.witness(own.values());
    HedgedRandom hedge =
        new HedgedRandom(random, ours.beginChallenge().addAll(own.values()).add(own.blinder()));
    IntegerProof proof = IntegerProof.prove(groups.other(), ours, own, witness, hedge);
    try {
      run.swap(
              "proof of the product",
              write(proof, ours, groups.other()),
              in -> read(in, theirs, groups.own()))
          .verify(groups.own(), theirs, commitments.other());
    } catch (ProofException e) {
      throw new Deviation(
          "its proof that it used one pair of shares, in range, is false: " + e.getMessage());
    }
  }

  private static MessageWriter write(
      IntegerProof proof, ProductStatement statement, FujisakiOkamoto group) {
    MessageWriter out =
        new MessageWriter()
            .allBelow(List.of(proof.witnessCommitment(), proof.crossCommitment()), group.modulus())
            .fixed(proof.challenge());
    Responses.write(out, proof.shareResponses(), statement.shareSizes());
    Responses.write(out, proof.witnessResponses(), statement.witnessSizes());
    Responses.write(
        out,
        proof.blinderResponses(),
        Collections.nCopies(IntegerProof.BLINDERS, group.blinderSize()));
    return out;
  }

  private static IntegerProof read(
      MessageReader in, ProductStatement statement, FujisakiOkamoto group) throws FormatException {
    return new IntegerProof(
        in.below(group.modulus()),
        in.below(group.modulus()),
        in.fixed(IntegerProof.CHALLENGE_BYTES),
        Responses.read(in, statement.shareSizes()),
        Responses.read(in, statement.witnessSizes()),
        Responses.read(in, Collections.nCopies(IntegerProof.BLINDERS, group.blinderSize())));
  }
}
