package org.kegver.protocols.internal.sharedkey.setup;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.kegver.Parameters;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.protocol.DraftParameters;
import org.kegver.sibling.protocol.ProtocolFields;

/** Bravo is the one who cheats. */
class JointGroupTest {
  private static final int BITS = 2048;
  private static final BigInteger N = Parties.modulus(BITS);
  private static final DraftParameters DRAFT =
      Parties.TERMS.draft(Instant.parse("2027-01-01T00:00:00Z"), Bytes.utf8("key").sha256());
  private static final String GENERATORS = "parts of the generators";
  private static final String COMMITMENTS = "commitments of the setup proof";
  private static final String RESPONSES = "responses of the setup proof";
  private static final String FALSE_PROOF =
      "its responses do not show that its parts of the generators are powers of h";

  @Test
  void bothGetTheSameParametersWhoseResponsesAreSumsOfTwoFullMasks() throws Exception {
    int bits = 4096;
    List<Parameters> both =
        Runs.results(2, run -> JointGroup.make(run, Parties.modulus(bits), DRAFT));

    assertThat(both.get(0)).isEqualTo(both.get(1));
    assertThat(both.get(0).groupBits()).isEqualTo(bits);
    ParametersFields fields = ParametersFields.decode(ProtocolFields.der(both.get(0)));
    fields.verifySetupProof();
    assertThat(fields.body().ticketKey()).isEqualTo(DRAFT.ticketKey());
    assertThat(fields.body().group().generators()).doesNotHaveDuplicates();
    assertThat(fields.proof().responses())
        .doesNotHaveDuplicates()
        .allMatch(response -> response.bitLength() == bits - 1);
    assertThat(Parties.factors(bits))
        .allMatch(prime -> Integers.jacobi(fields.body().group().h(), prime) == 1);
  }

  /** A party that saw the other's values first could choose h or a generator. */
  @Test
  void everyValueIsCommittedToBeforeItIsRevealed() {
    List<String> exchanged = new CopyOnWriteArrayList<>();
    Runs.endings(
        2,
        (party, honest) -> party == 0 ? onlyExchanges(honest, exchanged) : honest,
        run -> JointGroup.make(run, N, DRAFT));

    assertThat(exchanged).containsExactly("root of h", GENERATORS, COMMITMENTS, RESPONSES);
  }

  @Test
  void aPartThatSharesAFactorWithTheModulus() {
    assertThat(caught(GENERATORS, part -> Parties.factors(BITS).get(0)))
        .isEqualTo(
            "its part makes the parameters unsound: a generator shares a factor with the modulus");
  }

  @Test
  void aPartOfZero() {
    assertThat(caught(GENERATORS, part -> BigInteger.ZERO))
        .isEqualTo("its part makes the parameters unsound: a generator is out of range");
  }

  @Test
  void aPartThatIsNotReduced() {
    assertThat(caught(GENERATORS, part -> N))
        .endsWith(GENERATORS + " is malformed: a number is out of range");
  }

  /** Such a generator would show a bit of what a user commits to. */
  @Test
  void aPartThatIsNoPowerOfH() {
    assertThat(caught(GENERATORS, N::subtract)).isEqualTo(FALSE_PROOF);
  }

  @Test
  void aWrongResponse() {
    assertThat(caught(RESPONSES, response -> response.add(ONE))).isEqualTo(FALSE_PROOF);
  }

  /** The equation still holds, and the sum is still below N. */
  @Test
  void aResponseJustOutOfRange() {
    UnaryOperator<BigInteger> lift =
        response -> {
          BigInteger lifted = response;
          while (lifted.bitLength() <= BITS - 2) {
            lifted = lifted.add(Parties.order(BITS));
          }
          return lifted;
        };

    assertThat(caught(RESPONSES, lift))
        .endsWith(RESPONSES + " is malformed: a number is out of range");
  }

  /** What alpha says when bravo changes the last number of a step. */
  private static String caught(String step, UnaryOperator<BigInteger> change) {
    int width = BITS / Byte.SIZE;
    UnaryOperator<Bytes> lie =
        message -> {
          int last = message.length() - width;
          BigInteger value = Integers.unsigned(message.slice(last, message.length()));
          return Bytes.concat(
              List.of(message.slice(0, last), Integers.toUnsigned(change.apply(value), width)));
        };
    RuntimeException failure =
        Runs.endings(
                2,
                (party, honest) -> party == 1 ? new Liar(honest, step, i -> true, lie) : honest,
                run -> JointGroup.make(run, N, DRAFT))
            .get(0)
            .failure();
    assertThat(failure).isInstanceOf(Deviation.class);
    return failure.getMessage();
  }

  private static Conversation onlyExchanges(Conversation honest, List<String> steps) {
    return new Conversation() {
      @Override
      public List<Bytes> exchange(String step, Bytes message) {
        steps.add(step);
        return honest.exchange(step, message);
      }

      @Override
      public List<Bytes> round(String step, List<Bytes> outgoing) {
        throw new IllegalStateException(step);
      }

      @Override
      public List<Bytes> broadcast(String step, Bytes message) {
        throw new IllegalStateException(step);
      }

      @Override
      public void confirm() {
        honest.confirm();
      }
    };
  }
}
