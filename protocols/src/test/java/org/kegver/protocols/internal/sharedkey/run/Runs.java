package org.kegver.protocols.internal.sharedkey.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.sibling.base.Bytes;

/** Runs one step of a protocol among parties in memory, with seeded coins. */
public final class Runs {
  private Runs() {}

  /** Everyone's result, where nobody is to fail. */
  public static <T> List<T> results(int size, Function<Run, T> step) {
    List<Ending<T>> endings = endings(size, (party, honest) -> honest, step);
    endings.forEach(ending -> assertThat(ending.failure()).isNull());
    return endings.stream().map(Ending::value).toList();
  }

  public static <T> List<Ending<T>> endings(
      int size, BiFunction<Integer, Conversation, Conversation> conduct, Function<Run, T> step) {
    return endings(size, "a run", conduct, step);
  }

  public static <T> List<Ending<T>> endings(
      int size,
      String name,
      BiFunction<Integer, Conversation, Conversation> conduct,
      Function<Run, T> step) {
    return new MemoryNetwork(size, MemoryNetwork.Wire.FAITHFUL)
        .run(
            channel -> {
              PartyInRun seat =
                  new PartyInRun(Bytes.utf8(name).sha256(), channel.names(), channel.self());
              Coins coins = new Coins(Bytes.utf8("coins"), seat);
              Rounds rounds = new PlainRounds(new FramedLink(channel, Duration.ofMinutes(1)));
              Conversation honest = new Exchanges(rounds, seat, coins, true);
              try (RoundThreads workers = new RoundThreads(2)) {
                return step.apply(
                    new Run(seat, conduct.apply(seat.self(), honest), coins, workers));
              }
            });
  }
}
