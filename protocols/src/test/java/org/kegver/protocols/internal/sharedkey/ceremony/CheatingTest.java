package org.kegver.protocols.internal.sharedkey.ceremony;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.sibling.base.Bytes;

/** One of three or more servers lies, and signs its lies. */
@Tag("slow")
class CheatingTest {
  @ParameterizedTest
  @CsvSource({
    "3, 0, polynomials, 0, 1",
    "3, 1, sieve, 0, -1",
    "3, 2, moduli, 0, -1",
    "5, 3, moduli, 0, 30",
    "4, 1, split shares, 1, -1",
    "3, 0, repeated product, 3, -1",
    "4, 2, repeated test, 0, -1",
    "3, 2, remainder, 0, -1",
    "3, 0, pieces of d, 0, -1",
    "3, 1, trial signature, 1, -1"
  })
  void everyHonestServerNamesTheLiar(int count, int liar, String step, int occasion, int index) {
    Servers servers = new Servers(count, 2, 512);
    UnaryOperator<Bytes> lie =
        step.equals("sieve") ? m -> Bytes.of(new byte[m.length()]) : Liar.flip(index);
    servers.conduct =
        (server, honest) ->
            server == liar ? new Liar(honest, step, i -> i == occasion, lie) : honest;

    assertNamed(servers, liar, "a wrong, signed message for the " + step);
  }

  @ParameterizedTest
  @CsvSource({
    "moduli, 30, a modulus is not the product of the sieved factors",
    "remainder, -1, the trial signature does not verify",
    "trial signature, -1, the holders of a piece of d disagree"
  })
  void theFailedCheckIsNamed(String step, int index, String check) {
    Servers servers = new Servers(3, 2, 512);
    servers.conduct =
        (server, honest) ->
            server == 2 ? new Liar(honest, step, i -> true, Liar.flip(index)) : honest;

    assertNamed(servers, 2, check);
  }

  @Test
  void aFalseZeroInTheSieveIsCaught() {
    Servers servers = new Servers(3, 2, 512);
    servers.conduct =
        (server, honest) ->
            server == 2
                ? new Liar(honest, "sieve", i -> true, m -> Bytes.of(new byte[m.length()]))
                : honest;

    assertNamed(servers, 2, "the sieve gave a false zero");
  }

  @Test
  void aMessageOfTheWrongLengthIsCaught() {
    Servers servers = new Servers(3, 2, 512);
    servers.conduct =
        (server, honest) ->
            server == 2 ? new Liar(honest, "moduli", i -> true, m -> m.slice(1, 9)) : honest;

    assertNamed(servers, 2, "charlie's message for the moduli is malformed: it is cut short");
  }

  @Test
  void aServerThatRejectsEveryCandidateIsNamedAtTheCap() {
    Servers servers = new Servers(3, 2, 512);
    UnaryOperator<Bytes> allDivisible = m -> Bytes.fromHex("0001".repeat(m.length() / 2));
    servers.conduct =
        (server, honest) ->
            server == 1 ? new Liar(honest, "trial division", i -> true, allDivisible) : honest;

    assertNamed(servers, 1, "no key came of 14,336 candidates");
  }

  /** This is the bias that the documentation admits. */
  @Test
  void aServerCanSpoilAGoodCandidateUnnoticedAndNoMore() {
    BigInteger first = new Servers(3, 2, 512).generate().get(0).value().result().n();
    Servers servers = new Servers(3, 2, 512);
    servers.conduct =
        (server, honest) ->
            server == 1 ? new Liar(honest, "full test", i -> i == 0, Liar.flip(-1)) : honest;

    assertThat(servers.generate().get(0).value().result().n()).isNotEqualTo(first);
    servers.assertKeyIsSound();
  }

  @Test
  void aFalseAlarmNamesWhoRaisedIt() {
    Servers servers = new Servers(3, 2, 512);
    UnaryOperator<Bytes> cry =
        message -> {
          throw new Deviation("wolf");
        };
    servers.conduct =
        (server, honest) -> server == 0 ? new Liar(honest, "gcd step", i -> true, cry) : honest;

    assertNamed(servers, 0, "every message was right");
  }

  /** Bravo's own next message is then wrong too, and charlie sees only that. */
  @Test
  void aServerThatWasLiedToIsNotBlamedForWhatItThenSays() {
    Servers servers = new Servers(3, 2, 512);
    AtomicInteger receiver = new AtomicInteger();
    UnaryOperator<Bytes> toBravo =
        m -> receiver.getAndIncrement() == 1 ? Liar.flip(-1).apply(m) : m;
    servers.conduct =
        (server, honest) ->
            server == 0 ? new Liar(honest, "pieces of d", i -> true, toBravo) : honest;

    assertNamed(servers, 0, "for the pieces of d");
  }

  @Test
  void aLiarThatOpensAnotherSeedIsNamedForThat() {
    Servers servers = lyingAboutModuli();
    servers.wire =
        (sender, receiver, number, m) ->
            List.of(sender == 2 && isAlarm(m) ? Liar.flip(-1).apply(m) : m);

    assertNamed(servers, 2, "opened another seed");
  }

  @Test
  void aLiarCannotFrameAnHonestServer() {
    Servers servers = lyingAboutModuli();
    AtomicInteger alarm = new AtomicInteger(-2);
    Bytes accusation =
        new MessageWriter().small(1).number(0).small(0).fixed(Bytes.of(new byte[96])).toBytes();
    servers.wire =
        (sender, receiver, number, m) -> {
          if (sender == 2 && isAlarm(m)) {
            alarm.set(number);
          }
          boolean report = sender == 2 && number == alarm.get() + 1;
          return List.of(report ? Bytes.concat(List.of(m.slice(0, 38), accusation)) : m);
        };

    assertNamed(servers, 2, "accused another server with a forged message");
  }

  @Test
  void aLiarThatLeavesBeforeTheReplayIsReportedButNotProvedGuilty() {
    Servers servers = lyingAboutModuli();
    AtomicBoolean gone = new AtomicBoolean();
    servers.wire =
        (sender, receiver, number, message) -> {
          if (sender == 2 && (gone.get() || isAlarm(message))) {
            gone.set(true);
            throw new IllegalStateException("charlie leaves");
          }
          return List.of(message);
        };

    for (Ending<?> ending : servers.generate().subList(0, 2)) {
      assertThat(ending.failure()).hasMessageContainingAll("broke off", "charlie closed");
      assertThat(((CheatingException) ending.failure()).culprits()).isEmpty();
    }
    servers.assertNothingIsKept();
  }

  private static Servers lyingAboutModuli() {
    Servers servers = new Servers(3, 2, 512);
    servers.conduct =
        (server, honest) ->
            server == 2 ? new Liar(honest, "moduli", i -> true, Liar.flip(30)) : honest;
    return servers;
  }

  private static boolean isAlarm(Bytes frame) {
    return frame.at(37) == 1;
  }

  private static void assertNamed(Servers servers, int liar, String words) {
    List<? extends Ending<?>> endings = new ArrayList<>(servers.generate());
    endings.remove(liar);
    String name = List.of("alpha", "bravo", "charlie", "delta").get(liar);
    for (Ending<?> ending : endings) {
      assertThat(ending.failure())
          .isInstanceOf(CheatingException.class)
          .hasMessageContaining(words);
      assertThat(((CheatingException) ending.failure()).culprits()).containsExactly(name);
    }
    servers.assertNothingIsKept();
  }
}
