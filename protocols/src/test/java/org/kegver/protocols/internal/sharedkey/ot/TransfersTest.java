package org.kegver.protocols.internal.sharedkey.ot;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.math.ec.ECPoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.internal.proof.Curve;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;

class TransfersTest {
  private static final BigInteger MODULUS = ONE.shiftLeft(200).subtract(BigInteger.valueOf(75));
  private static final int[] BATCHES = {1, 127, 128, 129, 9000};

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theReceiverGetsTheChosenPadAndNoPadRecurs(boolean checked) {
    List<List<List<BigInteger>>> pads = Runs.results(2, run -> transfer(run, checked, BATCHES));

    assertChosen(pads.get(0), pads.get(1));
    assertThat(new HashSet<>(pads.get(1).stream().flatMap(List::stream).toList()))
        .hasSize(2 * IntStream.of(BATCHES).sum());
  }

  @Test
  void otherChoicesInSomeColumnsAreCaught() {
    UnaryOperator<Bytes> half =
        message -> {
          long[] words = Tiles.toWords(message);
          IntStream.range(0, 64).forEach(column -> words[column] ^= 1 << 3);
          return Tiles.toBytes(words);
        };

    assertThat(withLie(0, OtReceiver.STEP, half).get(1).failure())
        .isInstanceOf(Deviation.class)
        .hasMessageContaining("inconsistent");
  }

  /**
   * This is the leak that the check allows: each bit of Δ costs the cheater even odds of being
   * caught.
   */
  @Test
  void aLieInOneColumnIsCaughtOrChangesNothing() {
    Set<Boolean> caught = new HashSet<>();
    for (int column = 0; caught.size() < 2 && column < 12; column++) {
      var endings = withLie(0, OtReceiver.STEP, Liar.flip(8 * column));
      if (endings.get(1).failure() == null) {
        assertChosen(endings.get(0).value(), endings.get(1).value());
      }
      caught.add(endings.get(1).failure() instanceof Deviation);
    }
    assertThat(caught).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 16, -1})
  void aFalseAnswerToTheCheckIsCaught(int index) {
    assertThat(withLie(0, ColumnCheck.ANSWER_STEP, Liar.flip(index)).get(1).failure())
        .hasMessageContaining("inconsistent");
  }

  /** No point has x = 1, and a first byte of 0 is infinity's. */
  @ParameterizedTest
  @CsvSource({"0, 02", "1, 02", "1, 00"})
  void whatIsNoPointIsRefused(int liar, String first) {
    Bytes point = Bytes.fromHex(first + "00".repeat(31) + "01");
    var endings =
        withLie(liar, "base transfers", m -> Bytes.concat(List.of(point, m.slice(33, m.length()))));

    assertThat(endings.get(1 - liar).failure()).hasMessageEndingWith("a point is not on the curve");
  }

  /** A receiver whose secret scalar is 0 makes a sum vanish, and knows that one seed as before. */
  @Test
  void pointsThatAddUpToInfinityStillGiveTwoSeeds() {
    var endings =
        Runs.endings(
            2,
            (party, honest) -> honest,
            run -> {
              BaseOt base = new BaseOt(run);
              if (run.self() == 0) {
                return base.send();
              }
              ECPoint other = Curve.P256.timesGenerator(ONE);
              MessageWriter points = new MessageWriter();
              for (int j = 0; j < BaseOt.COUNT; j++) {
                points.fixed(Bytes.of(base.hashToCurve(j, 0, other).negate().getEncoded(true)));
                points.fixed(Bytes.of(other.getEncoded(true)));
              }
              run.swap("base transfers", points, MessageReader::rest);
              return List.<BaseOt.Seeds>of();
            });

    assertThat(endings.get(0).failure()).isNull();
    assertThat(endings.get(0).value().stream().flatMap(pair -> Stream.of(pair.zero(), pair.one())))
        .hasSize(2 * BaseOt.COUNT)
        .doesNotHaveDuplicates();
  }

  @Test
  void speakingWhileBeingToldIsCaught() {
    var endings = withLie(1, OtReceiver.STEP, nothing -> Bytes.utf8("x"));

    assertThat(endings.get(0).failure()).hasMessage("it spoke out of turn");
  }

  @Test
  void theAnswerToTheCheckDoesNotShowTheChoices() {
    Set<Bytes> hashes = new HashSet<>();
    UnaryOperator<Bytes> note =
        message -> {
          hashes.add(message.slice(0, 16));
          return message;
        };
    Runs.endings(
        2,
        (party, honest) ->
            party == 0
                ? new Liar(honest, ColumnCheck.ANSWER_STEP, i -> true, note)
                : new Liar(
                    honest, ColumnCheck.SEED_STEP, i -> true, m -> Bytes.of(new byte[m.length()])),
        run -> {
          if (run.self() == 0) {
            OtReceiver receiver = new OtReceiver(run, true);
            return List.of(receiver.receive(new byte[128]), receiver.receive(new byte[128]));
          }
          new OtSender(run, true);
          for (int batch = 0; batch < 2; batch++) {
            run.hear(OtReceiver.STEP, MessageReader::rest);
            run.tell(ColumnCheck.SEED_STEP, Bytes.of(new byte[32]));
            run.hear(ColumnCheck.ANSWER_STEP, MessageReader::rest);
          }
          return List.of();
        });

    assertThat(hashes).as("the same choices under the same challenge").hasSize(2);
  }

  private static List<Ending<List<List<BigInteger>>>> withLie(
      int liar, String step, UnaryOperator<Bytes> lie) {
    return Runs.endings(
        2,
        (party, honest) -> party == liar ? new Liar(honest, step, i -> true, lie) : honest,
        run -> transfer(run, true, 300));
  }

  /** The receiver's choices and pads, or the sender's two lists of pads. */
  private static List<List<BigInteger>> transfer(Run run, boolean checked, int... batches) {
    List<List<BigInteger>> result = List.of(new ArrayList<>(), new ArrayList<>());
    if (run.self() == 0) {
      OtReceiver receiver = new OtReceiver(run, checked);
      for (int count : batches) {
        byte[] choices = new byte[count];
        for (int i = 0; i < count; i++) {
          choices[i] = (byte) run.coins().below(2);
          result.get(0).add(BigInteger.valueOf(choices[i]));
        }
        result.get(1).addAll(receiver.receive(choices).below(MODULUS));
      }
    } else {
      OtSender sender = new OtSender(run, checked);
      for (int count : batches) {
        OtSender.Both both = sender.send(count);
        result.get(0).addAll(both.zero().below(MODULUS));
        result.get(1).addAll(both.one().below(MODULUS));
      }
    }
    return result;
  }

  private static void assertChosen(List<List<BigInteger>> receiver, List<List<BigInteger>> sender) {
    List<BigInteger> choices = receiver.get(0);
    assertThat(receiver.get(1))
        .isEqualTo(
            IntStream.range(0, choices.size())
                .mapToObj(i -> sender.get(choices.get(i).intValue()).get(i))
                .toList());
  }
}
