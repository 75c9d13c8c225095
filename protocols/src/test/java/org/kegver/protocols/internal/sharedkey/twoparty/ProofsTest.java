package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.Dealt;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.PrivateExponent;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.kegver.protocols.internal.sharedkey.twoparty.ProductProof.Commitments;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;

/** The final proof, on factors that no honest search would give. Bravo is the one who cheats. */
@Tag("slow")
class ProofsTest {
  private static final PrimeLayout LAYOUT = new PrimeLayout(512, 2);
  private static final BigInteger P = Dealt.prime(LAYOUT, 1);
  private static final BigInteger Q = Dealt.prime(LAYOUT, 2);
  private static final BigInteger N = P.multiply(Q);
  private static final String FALSE_PROOF =
      "its proof that it used one pair of shares, in range, is false: the equations do not hold";

  private Function<Conversation, Conversation> conduct = honest -> honest;

  @Test
  void twoPrimesPassAllProofs() {
    assertThat(Runs.results(2, run -> biprimality(run, sum(run, dealt(run, N)), dealt(run, N))))
        .hasSize(2);
  }

  @Test
  void theRemaindersAreThoseOfTheSharesAndNoOthersPass() {
    Function<Run, Object> remainders =
        run -> proof(run, LAYOUT, Pairs.groups(run.self())).run(dealt(run, N), true).remainders();
    List<BigInteger> expected = Runs.results(2, run -> PrivateExponent.remainder(dealt(run, N)));
    assertThat(Runs.results(2, remainders)).containsExactly(expected, expected);

    // The remainder ends the message.
    conduct =
        honest ->
            new Liar(
                honest, "check of the product", i -> true, m -> Liar.flip(m.length() - 1).apply(m));
    assertCaught(remainders, FALSE_PROOF);
  }

  @Test
  void aProofForOtherParametersIsCaught() {
    assertCaught(
        run -> {
          CommitmentGroups shown = Pairs.groups(run.self());
          CommitmentGroups hashed =
              new CommitmentGroups(
                  shown.own(), shown.other(), List.of(Bytes.utf8("a"), Bytes.utf8("c")));
          return proof(run, LAYOUT, run.self() == 0 ? shown : hashed).run(dealt(run, N), false);
        },
        FALSE_PROOF);
  }

  @Test
  void aCompositeFactorWithHonestAnswersIsCaught() {
    BigInteger composite = Dealt.composite(LAYOUT, 3);

    assertCaught(
        run -> {
          Candidate own = Dealt.candidate(run, LAYOUT, composite, Q, composite.multiply(Q));
          return biprimality(run, sum(run, own), own);
        },
        "the modulus passed the first biprimality test, and fails the full one");
  }

  @Test
  void aWrongProductIsCaught() {
    assertCaught(
        run -> product(run, LAYOUT, dealt(run, N.add(TEN))),
        "the modulus is not the product of the shared factors");
  }

  /** The cheater learns c from a rehearsal with the same coins, which no real one could. */
  @Test
  void aWrongProductWithAnAnswerThatFitsItIsCaught() {
    BigInteger prime = LAYOUT.fieldPrime();
    List<BigInteger> sigmas = new CopyOnWriteArrayList<>();
    UnaryOperator<Bytes> note =
        message -> {
          sigmas.add(Integers.unsigned(message));
          return message;
        };
    Runs.endings(
        2,
        (party, honest) -> new Liar(honest, "check of the product", i -> true, note),
        run -> product(run, LAYOUT, dealt(run, N.add(TEN))));
    BigInteger c = sigmas.get(0).add(sigmas.get(1)).multiply(N.modInverse(prime)).mod(prime);
    conduct =
        honest ->
            new Liar(
                honest,
                "check of the product",
                i -> true,
                m ->
                    Integers.toUnsigned(
                        Integers.unsigned(m).add(c.multiply(TEN)).mod(prime), m.length()));

    assertCaught(run -> product(run, LAYOUT, dealt(run, N.add(TEN))), FALSE_PROOF);
  }

  /** This is a leak that the documentation admits: α then tells one bit about the other's share. */
  @Test
  void aBetOnABitOfTheMaskIsCaughtIfItIsLost() {
    int width = Math.floorDiv(LAYOUT.fieldPrime().bitLength() + 7, Byte.SIZE);
    Set<String> outcomes = new HashSet<>();
    for (int bit = 0; outcomes.size() < 2 && bit < 12; bit++) {
      UnaryOperator<Bytes> bet = Liar.flip((bit + 1) * width - 1);
      var failure =
          Runs.endings(
                  2,
                  (party, honest) ->
                      party == 1 ? new Liar(honest, "corrections", i -> true, bet) : honest,
                  run -> product(run, LAYOUT, dealt(run, N)))
              .get(0)
              .failure();
      outcomes.add(failure == null ? "unseen" : failure.getMessage());
    }
    assertThat(outcomes)
        .containsOnly("unseen", "the modulus is not the product of the shared factors");
  }

  /** The cheater proves its share in a wider range, so its responses exceed their bounds. */
  @Test
  void aShareOutOfRangeIsCaught() {
    BigInteger x = LAYOUT.shareBound();
    BigInteger n = LAYOUT.prime(x.add(TEN)).multiply(LAYOUT.prime(TEN.add(TEN)));

    assertCaught(
        run ->
            run.self() == 0
                ? product(run, LAYOUT, new Candidate(1, n, TEN, TEN))
                : product(run, new PrimeLayout(512, 1), new Candidate(1, n, x, TEN)),
        "bravo's message for the proof of the product is malformed: a number is out of range");
  }

  @Test
  void sharesChangedAfterTheCommitmentAreCaught() {
    FujisakiOkamoto group = Pairs.groups(1).other();
    // It commits to x + 1, and goes on with x.
    conduct =
        honest ->
            new Liar(
                honest,
                "commitment",
                i -> true,
                m ->
                    Integers.toUnsigned(
                        Integers.unsigned(m)
                            .multiply(group.generators().get(0))
                            .mod(group.modulus()),
                        m.length()));

    assertCaught(run -> product(run, LAYOUT, dealt(run, N)), FALSE_PROOF);
  }

  @Test
  void anotherExponentThatPassesTheTestForACompositeIsCaught() {
    BigInteger composite = Dealt.composite(LAYOUT, 3);
    BigInteger n = composite.multiply(Q);

    assertCaught(
        run -> {
          Candidate own = Dealt.candidate(run, LAYOUT, composite, Q, n);
          // It is told the other's s, and raises to K − s.
          BigInteger others =
              composite.add(Q).subtract(LAYOUT.prime(ONE).shiftLeft(1)).shiftRight(2);
          Candidate used =
              run.self() == 0 ? own : new Candidate(1, n, LAYOUT.quarter(n).subtract(others), ZERO);
          return biprimality(run, sum(run, own), used);
        },
        "its answers in the biprimality test are not powers to its committed shares");
  }

  @Test
  void responsesFromAnotherOpeningAreCaught() {
    assertCaught(
        run -> biprimality(run, withWrongBlinder(run, sum(run, dealt(run, N))), dealt(run, N)),
        "its responses in the biprimality test do not open its commitment");
  }

  @Test
  void aCommitmentToAnotherSumIsCaught() {
    assertCaught(
        run ->
            new SumProof(run, LAYOUT, product(run, LAYOUT, dealt(run, N)))
                .run(dealt(run, N).s().add(BigInteger.valueOf(run.self()))),
        "it has committed to another sum than that of its shares");
  }

  @Test
  void theSumOfOtherSharesIsCaught() {
    assertCaught(
        run -> {
          Commitments held = product(run, LAYOUT, dealt(run, N));
          List<BigInteger> values = new ArrayList<>(held.own().values());
          values.set(0, values.get(0).add(BigInteger.valueOf(run.self())));
          Opening used = new Opening(values, held.own().blinder());
          return new SumProof(run, LAYOUT, new Commitments(held.groups(), used, held.other()))
              .run(values.get(0).add(values.get(1)));
        },
        "its responses for the sum do not open its commitment to the shares");
  }

  /** Zero for the commitment and for its masks would fit every response. */
  @Test
  void aCommitmentOfZeroToTheSumIsCaught() {
    UnaryOperator<Bytes> zeros =
        m -> {
          int width = m.length() / 3;
          Bytes zero = Bytes.of(new byte[width]);
          return Bytes.concat(List.of(zero, m.slice(width, 2 * width), zero));
        };
    conduct = honest -> new Liar(honest, "commitment to the sum", i -> true, zeros);

    assertCaught(run -> sum(run, dealt(run, N)), "its commitment to the sum is zero");
  }

  @Test
  void aResponseAtItsBoundIsRefused() throws FormatException {
    BigInteger bound = ONE.shiftLeft(10 + 256);
    Function<BigInteger, Bytes> message =
        value -> new MessageWriter().below(value, bound).toBytes();
    MessageReader.Decoder<List<BigInteger>> decoder = in -> Responses.read(in, List.of(10));

    assertThat(MessageReader.whole(message.apply(bound.subtract(ONE)), decoder))
        .containsExactly(bound.subtract(ONE));
    assertThatThrownBy(() -> MessageReader.whole(message.apply(bound), decoder))
        .hasMessage("a number is out of range");
  }

  private void assertCaught(Function<Run, Object> protocol, String check) {
    var endings =
        Runs.endings(2, (party, honest) -> party == 1 ? conduct.apply(honest) : honest, protocol);
    assertThat(endings.get(0).failure()).isInstanceOf(Deviation.class).hasMessage(check);
  }

  private static Candidate dealt(Run run, BigInteger n) {
    return Dealt.candidate(run, LAYOUT, P, Q, n);
  }

  private static Commitments product(Run run, PrimeLayout layout, Candidate candidate) {
    return proof(run, layout, Pairs.groups(run.self())).run(candidate, false).commitments();
  }

  private static Commitments sum(Run run, Candidate candidate) {
    return new SumProof(run, LAYOUT, product(run, LAYOUT, candidate)).run(candidate.s());
  }

  private static Commitments withWrongBlinder(Run run, Commitments held) {
    Opening used =
        new Opening(held.own().values(), held.own().blinder().add(BigInteger.valueOf(run.self())));
    return new Commitments(held.groups(), used, held.other());
  }

  private static ProductProof proof(Run run, PrimeLayout layout, CommitmentGroups groups) {
    return new ProductProof(run, layout, groups, Gilboa.begin(run, true), Seeded.random("hedge"));
  }

  private static Object biprimality(Run run, Commitments commitments, Candidate candidate) {
    new BiprimalityProof(run, LAYOUT, commitments).run(candidate);
    return candidate;
  }
}
