package org.kegver.protocols.internal.sharedkey.twoparty;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.twoparty.ProductProof.Commitments;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;

/**
 * Each party commits to s alone, and proves that it is the x + y of its first commitment. Each
 * round of the {@link BiprimalityProof} then masks one value, and not up to five.
 *
 * <p>This is Schnorr's proof for both commitments under one tossed challenge, in which the
 * responses for x and y add up to that for s. Like the integer proof, it rests on strong RSA.
 */
record SumProof(Run run, PrimeLayout layout, Commitments shares) {
  private static final int CHALLENGE_BYTES = 16;

  /** The size of s, in bits. */
  static int size(PrimeLayout layout) {
    return layout.shareBound().bitLength() + 1;
  }

  /** Returns the commitments to each party's s. */
  Commitments run(BigInteger s) {
    FujisakiOkamoto proving = shares.groups().other();
    FujisakiOkamoto verifying = shares.groups().own();
    Opening own = new Opening(List.of(s), run.coins().ofSize(proving.blinderSize()));
    List<Integer> ourSizes = sizes(run.self(), proving);
    List<BigInteger> masks = Responses.masks(run.coins(), ourSizes);
    int count = shares.own().values().size();
    List<BigInteger> ours =
        List.of(
            proving.commit(own.values(), List.of(size(layout)), own.blinder()),
            proving.commit(masks.subList(0, count), masks.get(count)),
            proving.commit(sum(masks), masks.get(count + 1)));
    List<BigInteger> theirs =
        run.swap(
            "commitment to the sum",
            new MessageWriter().allBelow(ours, proving.modulus()),
            in -> in.allBelow(ours.size(), verifying.modulus()));
    Deviation.unless(verifying.isInRange(theirs.get(0)), "its commitment to the sum is zero");

    BigInteger c = Integers.unsigned(run.toss("challenge to the sum").slice(0, CHALLENGE_BYTES));
    List<BigInteger> secrets = new ArrayList<>(shares.own().values());
    secrets.addAll(List.of(shares.own().blinder(), own.blinder()));
    MessageWriter responses = new MessageWriter();
    Responses.write(responses, Responses.to(c, masks, secrets), ourSizes);
    List<BigInteger> z =
        run.swap(
            "responses for the sum",
            responses,
            in -> Responses.read(in, sizes(1 - run.self(), verifying)));

    int values = z.size() - 2;
    Deviation.unless(
        verifying
            .recommit(z.subList(0, values), z.get(values), shares.other(), c)
            .equals(theirs.get(1)),
        "its responses for the sum do not open its commitment to the shares");
    Deviation.unless(
        verifying.recommit(sum(z), z.get(values + 1), theirs.get(0), c).equals(theirs.get(2)),
        "it has committed to another sum than that of its shares");
    return new Commitments(shares.groups(), own, theirs.get(0));
  }

  private static List<BigInteger> sum(List<BigInteger> fromXAndY) {
    return List.of(fromXAndY.get(0).add(fromXAndY.get(1)));
  }

  /** The sizes of a party's committed values, of their blinder, and of the sum's blinder. */
  private List<Integer> sizes(int party, FujisakiOkamoto group) {
    List<Integer> sizes = new ArrayList<>(ProductStatement.sizes(layout, party));
    sizes.addAll(List.of(group.blinderSize(), group.blinderSize()));
    return sizes;
  }
}
