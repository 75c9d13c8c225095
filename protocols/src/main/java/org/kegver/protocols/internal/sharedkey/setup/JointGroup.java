package org.kegver.protocols.internal.sharedkey.setup;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.ProofException;
import org.kegver.sibling.protocol.DraftParameters;

/**
 * Makes h, the generators and the setup proof on a modulus that neither party can factor. Each
 * logarithm, mask and response is the sum of the two parties' own, over the integers.
 */
final class JointGroup {
  /** Twelve logarithms add up to less than 2^(B−159), so a mask hides them to within 2^−156. */
  private static final int LOGARITHM_SHORTFALL = 163;

  private final Run run;
  private final BigInteger modulus;
  private final BigInteger h;
  private final Arithmetic.SecretProducts powersOfH;

  /** The size of a party's masks and responses, at which the sum of two stays below N. */
  private final int maskBits;

  private JointGroup(Run run, BigInteger modulus) {
    this.run = run;
    this.modulus = modulus;
    Bytes toss = run.toss("root of h");
    BigInteger r = run.hash("setup-root").add(toss).add(modulus).draw(1, modulus).get(0);
    this.h = Arithmetic.current().multiply(r, r, modulus);
    this.powersOfH = Arithmetic.current().fixedBasesForSecrets(List.of(h), modulus);
    this.maskBits = modulus.bitLength() - 2;
  }

  /** Returns parameters that pass a prover's checks. No secret outlives the call. */
  static Parameters make(Run run, BigInteger modulus, DraftParameters draft) {
    try {
      return new JointGroup(run, modulus).complete(draft);
    } catch (ProofException e) {
      throw new Deviation("its part makes the parameters unsound: " + e.getMessage());
    }
  }

  private Parameters complete(DraftParameters draft) throws ProofException {
    int logarithmBits = modulus.bitLength() - LOGARITHM_SHORTFALL;
    List<BigInteger> a =
        Stream.generate(() -> run.coins().ofSize(logarithmBits))
            .limit(FujisakiOkamoto.GENERATORS)
            .toList();
    List<List<BigInteger>> G = exchangePowers("parts of the generators", a, logarithmBits);
    FujisakiOkamoto group = new FujisakiOkamoto(modulus, h, products(G));
    group.check();

    List<BigInteger> m =
        Stream.generate(() -> run.coins().ofSize(maskBits - 1).setBit(maskBits - 1))
            .limit(DraftParameters.ROUNDS)
            .toList();
    List<List<BigInteger>> T = exchangePowers("commitments of the setup proof", m, maskBits);
    Bytes challenge = draft.challenge(group, products(T));
    List<List<BigInteger>> b = DraftParameters.bits(challenge);

    List<BigInteger> ours = rounds().mapToObj(r -> response(m.get(r), b.get(r), a)).toList();
    int other = 1 - run.self();
    List<BigInteger> theirs =
        exchange("responses of the setup proof", ours, Integers.powerOfTwo(maskBits)).get(other);
    FujisakiOkamoto theirPart = new FujisakiOkamoto(modulus, h, G.get(other));
    Deviation.unless(
        run.workers()
            .map(theirs.size(), r -> theirPart.commitPublic(b.get(r), theirs.get(r)))
            .equals(T.get(other)),
        "its responses do not show that its parts of the generators are powers of h");
    return draft.complete(
        group, challenge, rounds().mapToObj(r -> ours.get(r).add(theirs.get(r))).toList());
  }

  /** Exchanges h to each secret exponent, in a time that shows only their public size. */
  private List<List<BigInteger>> exchangePowers(String step, List<BigInteger> secrets, int bits) {
    List<BigInteger> own =
        run.workers()
            .map(secrets.size(), i -> powersOfH.product(List.of(secrets.get(i)), List.of(bits)));
    return exchange(step, own, modulus);
  }

  /** Both parties' values, by party. One that is not below the bound is a deviation. */
  private List<List<BigInteger>> exchange(String step, List<BigInteger> own, BigInteger bound) {
    return run.exchange(
        step,
        new MessageWriter().allBelow(own, bound),
        party -> in -> in.allBelow(own.size(), bound));
  }

  private List<BigInteger> products(List<List<BigInteger>> byParty) {
    List<BigInteger> first = byParty.get(0);
    return IntStream.range(0, first.size())
        .mapToObj(i -> Arithmetic.current().multiply(first.get(i), byParty.get(1).get(i), modulus))
        .toList();
  }

  private static BigInteger response(
      BigInteger mask, List<BigInteger> bits, List<BigInteger> logarithms) {
    return IntStream.range(0, bits.size())
        .filter(i -> bits.get(i).testBit(0))
        .mapToObj(logarithms::get)
        .reduce(mask, BigInteger::subtract);
  }

  private static IntStream rounds() {
    return IntStream.range(0, DraftParameters.ROUNDS);
  }
}
