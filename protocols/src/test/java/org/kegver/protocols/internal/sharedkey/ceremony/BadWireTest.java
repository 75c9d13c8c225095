package org.kegver.protocols.internal.sharedkey.ceremony;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** The wire from bravo to alpha misbehaves once, at some place in the run. */
@Tag("slow")
class BadWireTest {
  private static final Map<Integer, List<Bytes>> OTHER_RUNS = new ConcurrentHashMap<>();

  enum Fault {
    TAMPER,
    REPLAY,
    DROP,
    OTHER_RUN
  }

  static Stream<Object[]> cases() {
    return Stream.of(3)
        .flatMap(
            count ->
                Arrays.stream(Fault.values())
                    .flatMap(
                        fault ->
                            Stream.of(0, 1, 2, 9, -9, -3, -2, -1)
                                .map(at -> new Object[] {count, fault, at})));
  }

  /** A negative place counts from the end of the run. */
  @ParameterizedTest
  @MethodSource("cases")
  void itEndsInNoKeyOrASoundOne(int count, Fault fault, int place) {
    List<Bytes> other = OTHER_RUNS.computeIfAbsent(count, key -> transcript(count, "other"));
    int length = OTHER_RUNS.computeIfAbsent(-count, key -> transcript(count, "seed")).size();
    int target = Math.floorMod(place, length);
    Servers servers = new Servers(count, 2, 512);
    AtomicReference<Bytes> previous = new AtomicReference<>(Bytes.EMPTY);
    servers.wire =
        (sender, receiver, number, message) -> {
          if (sender != 1 || receiver != 0) {
            return List.of(message);
          }
          Bytes before = previous.getAndSet(message);
          return number != target
              ? List.of(message)
              : switch (fault) {
                case TAMPER -> List.of(Liar.flip(-1).apply(message));
                case REPLAY -> List.of(before, message);
                case DROP -> List.of();
                case OTHER_RUN -> List.of(other.get(Math.floorMod(place, other.size())));
              };
        };

    var endings = servers.generate();

    assertThat(endings.get(0).failure())
        .isInstanceOfAny(PeerException.class, CheatingException.class);
    assertThat(servers.stores.get(0).committed).isNull();
    if (place == -1) {
      servers.assertKeyIsSound();
    } else {
      assertThat(endings).extracting(Ending::failure).doesNotContainNull();
      assertThat(servers.stores).allMatch(store -> store.committed == null);
    }
    if (place != -1 && place != -2) {
      servers.assertNothingIsKept();
    }
  }

  @Test
  void aStalledServerIsNamedAlsoToThoseItStillTalksTo() {
    Servers servers = new Servers(3, 2, 512);
    servers.patience = Duration.ofSeconds(2);
    servers.wire =
        (sender, receiver, number, message) ->
            sender == 2 && receiver == 1 && number >= 2 ? List.of() : List.of(message);

    var endings = servers.generate();

    assertThat(endings.get(1).failure()).hasMessage("charlie sent nothing in time");
    assertThat(endings.get(0).failure())
        .hasMessage("bravo gave up, saying: charlie sent nothing in time");
    servers.assertNothingIsKept();
  }

  private static List<Bytes> transcript(int count, String seed) {
    List<Bytes> messages = new CopyOnWriteArrayList<>();
    Servers servers = new Servers(count, 2, 512);
    servers.seed = seed;
    servers.wire =
        (sender, receiver, number, message) -> {
          if (sender == 1 && receiver == 0) {
            messages.add(message);
          }
          return List.of(message);
        };
    servers.generate();
    return messages;
  }
}
