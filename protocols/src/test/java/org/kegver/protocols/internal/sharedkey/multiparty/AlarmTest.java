package org.kegver.protocols.internal.sharedkey.multiparty;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Exchanges;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.sibling.base.Bytes;

/** Charlie raises a false alarm, and tries to have it laid to nobody, or to another server. */
class AlarmTest {
  private static final int CHARLIE = 2;
  private static final int HEADER_BYTES = FramedLink.ID_BYTES + 6;
  private static final Bytes RUN = Bytes.utf8("a run").sha256();
  private static final Consumer<Run> PROTOCOL = run -> run.toss("coin");
  private static final List<RunSecrets> CREDENTIALS =
      IntStream.range(0, 3).mapToObj(i -> RunSecrets.generate(Seeded.random("s" + i))).toList();
  private static final List<String> NAMES = List.of("alpha", "bravo", "charlie");
  private static final Alarm FALSE_ALARM =
      Alarm.raise(new PartyInRun(RUN, NAMES, CHARLIE), CREDENTIALS.get(CHARLIE));

  @Test
  void aFalseAlarmNamesItsRaiserFirst() {
    assertThat(verdicts(alarm -> alarm))
        .allSatisfy(
            verdict -> {
              assertThat(verdict.culprits()).containsExactly("charlie");
              assertThat(verdict)
                  .hasMessageStartingWith("charlie raised the alarm, but the replay");
            });
  }

  @Test
  void anAlarmCannotBePassedOffAsAnotherServers() {
    assertCharlie(alarm -> new Alarm(0, alarm.signature(), alarm.seed()), "a forged signature");
  }

  @Test
  void anAlarmOfAnotherRunIsRefused() {
    PartyInRun elsewhere = new PartyInRun(RUN.sha256(), NAMES, 0);
    Alarm old = Alarm.raise(elsewhere, CREDENTIALS.get(0));

    assertCharlie(alarm -> old.passedOn(CREDENTIALS.get(CHARLIE)), "a forged signature");
  }

  @Test
  void anAlarmOfNoServerIsRefused() {
    assertCharlie(alarm -> new Alarm(3, alarm.signature(), alarm.seed()), "a malformed alarm");
  }

  /** Bravo gets a proper message from charlie, and hears of the alarm only from alpha. */
  @Test
  void aServerThatPassesAnAlarmOnIsNotTakenForItsRaiser() {
    Bytes alarm = FALSE_ALARM.toBytes();
    Bytes frameOfAlarm = new MessageWriter().fixed(RUN).number(0).small(1).fixed(alarm).toBytes();
    MemoryNetwork.Wire wire =
        (sender, receiver, number, frame) ->
            List.of(sender == CHARLIE && receiver == 0 && number == 0 ? frameOfAlarm : frame);

    Throwable atBravo =
        new MemoryNetwork(3, wire).run(channel -> play(channel, false)).get(1).failure();

    assertThat(atBravo).hasMessageContaining("charlie raised the alarm");
    assertThat(atBravo).hasMessageNotContaining("alpha raised");
  }

  private static void assertCharlie(UnaryOperator<Alarm> forgery, String words) {
    assertThat(verdicts(forgery))
        .allSatisfy(
            verdict -> {
              assertThat(verdict.culprits()).containsExactly("charlie");
              assertThat(verdict).hasMessageContaining(words);
            });
  }

  /** How alpha and bravo end, when charlie opens with this alarm. */
  private static List<CheatingException> verdicts(UnaryOperator<Alarm> change) {
    Bytes alarm = change.apply(FALSE_ALARM).toBytes();
    MemoryNetwork.Wire wire =
        (sender, receiver, number, frame) ->
            List.of(
                sender == CHARLIE && number == 0
                    ? Bytes.concat(List.of(frame.slice(0, HEADER_BYTES), alarm))
                    : frame);
    return new MemoryNetwork(3, wire)
        .run(channel -> play(channel, channel.self() == CHARLIE)).stream()
            .limit(CHARLIE)
            .map(ending -> (CheatingException) ending.failure())
            .toList();
  }

  private static boolean play(Channel channel, boolean cries) {
    FramedLink link = new FramedLink(channel, Duration.ofMinutes(1));
    link.enter(RUN);
    PartyInRun seat = new PartyInRun(RUN, channel.names(), channel.self());
    RunSecrets own = CREDENTIALS.get(seat.self());
    SignedRounds rounds =
        new SignedRounds(link, seat, own, CREDENTIALS.stream().map(RunSecrets::pledge).toList());
    Coins coins = new Coins(own.seed(), seat);
    try (RoundThreads workers = new RoundThreads(1)) {
      try {
        Deviation.unless(!cries, "wolf");
        PROTOCOL.accept(new Run(seat, new Exchanges(rounds, seat, coins, true), coins, workers));
        return true;
      } catch (Deviation failure) {
        throw rounds.blame(failure, PROTOCOL, workers);
      }
    }
  }
}
