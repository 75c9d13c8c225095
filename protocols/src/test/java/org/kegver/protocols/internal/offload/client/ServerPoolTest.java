package org.kegver.protocols.internal.offload.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.protocols.internal.offload.Keys.D;
import static org.kegver.protocols.internal.offload.Keys.KEY;
import static org.kegver.protocols.internal.offload.Keys.N;
import static org.kegver.protocols.internal.offload.Keys.PUBLIC;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.offload.Keys;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.client.Impostor.Manner;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServer;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;

/** Servers that lie, stall or die, over real connections: never a wrong result, never a hang. */
@Timeout(60)
class ServerPoolTest {
  private static final Duration PATIENT = Duration.ofSeconds(50);
  private static final Duration HASTY = Duration.ofMillis(150);
  private static final List<BigInteger> VALUES = Keys.values(3);
  private static final List<BigInteger> ROOTS = Keys.powers(VALUES, D);
  private static final Call.SentKey CALL = new Call.SentKey(KEY, VALUES);

  private static Impostor mallory;
  private static Impostor alice;
  private static Impostor bob;
  private static List<RemoteServer> connections;

  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final AtomicLong clock = new AtomicLong();
  private final List<RemoteServer> extra = new ArrayList<>();

  @BeforeAll
  static void start() {
    mallory = new Impostor("mallory");
    alice = new Impostor("alice");
    bob = new Impostor("bob");
    connections = Stream.of(mallory, alice, bob).map(server -> server.connect(PATIENT)).toList();
  }

  @BeforeEach
  void beHonest() {
    Stream.of(mallory, alice, bob).forEach(server -> server.reset(Manner.HONEST));
  }

  @AfterEach
  void hangUp() {
    extra.forEach(RemoteServer::close);
  }

  @AfterAll
  static void stop() {
    connections.forEach(RemoteServer::close);
    Stream.of(mallory, alice, bob).forEach(Impostor::close);
  }

  @Test
  void callsAreSpreadEvenly() {
    ServerPool pool = pool(connections, false);
    for (int i = 0; i < 6; i++) {
      assertThat(pool.roots(CALL)).isEqualTo(ROOTS);
    }
    assertThat(Stream.of(mallory, alice, bob).map(server -> server.calls.size())).containsOnly(2);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"HALF_RIGHT", "NEGATED", "SHORT", "OUT_OF_RANGE", "TWICE"})
  void aLiarIsNamedAndDroppedAtEveryLevel(Manner manner) {
    for (TrustLevel level : TrustLevel.values()) {
      for (boolean held : level == TrustLevel.ONE_SHARE ? List.of(false) : List.of(false, true)) {
        mallory.reset(manner);
        warnings.clear();
        ServerPool pool = pool(connections, false);
        OffloadedKey key =
            held ? OffloadedKey.held(PUBLIC, level, pool) : OffloadedKey.own(KEY, level, pool);
        assertThat(key.root(VALUES.get(0))).isEqualTo(ROOTS.get(0));
        clock.addAndGet(Duration.ofDays(1).toNanos());
        assertThat(VALUES.stream().map(key::root)).isEqualTo(ROOTS);
        assertThat(mallory.calls).hasSize(1);
        assertThat(warnings)
            .singleElement()
            .asString()
            .matches("mallory gave .*not be asked again");
      }
    }
  }

  @Test
  void oneWrongRootAtTheEndOfAnArrayIsFound() {
    mallory.manner = Manner.NEGATED;
    assertThatThrownBy(() -> pool(connections.subList(0, 1), false).roots(CALL))
        .isInstanceOfSatisfying(
            CheatingException.class, e -> assertThat(e.culprits()).containsExactly("mallory"))
        .hasMessageEndingWith("mallory gave a wrong result, and it knows the key");
    assertThat(pool(connections.subList(0, 1), true).roots(CALL)).isEqualTo(ROOTS);
  }

  @Test
  void eitherOrBothHalvesOfASplitAreBlamedRightly() {
    alice.manner = Manner.NEGATED;
    assertThatThrownBy(() -> split(connections.subList(0, 2), false))
        .hasMessage("too few crypto servers are left: alice gave a wrong result");
    mallory.manner = Manner.HALF_RIGHT;
    assertThatThrownBy(() -> split(connections, false))
        .isInstanceOfSatisfying(
            CheatingException.class,
            e -> assertThat(e.culprits()).containsExactly("mallory", "alice"));
    assertThat(split(connections, true)).isEqualTo(ROOTS.get(0));
  }

  @Test
  void powersAreCheckedOnASample() {
    mallory.manner = Manner.NEGATED;
    Call.Powers call = new Call.Powers(VALUES, PUBLIC.e(), N);
    assertThat(pool(connections, false).powers(call, 1)).isEqualTo(Keys.powers(VALUES, PUBLIC.e()));
    assertThat(warnings).containsExactly("mallory gave a wrong result; it will not be asked again");

    ServerPool sampling = pool(connections.subList(0, 1), false);
    assertThatThrownBy(
            () -> {
              // Missed each time with a chance of 31/32, and so in all with one below 2^-90.
              for (int i = 0; i < 2000; i++) {
                sampling.powers(call, ServerPool.SAMPLE);
              }
            })
        .isInstanceOf(CheatingException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"STALLED", "UNFINISHED", "BUSY"})
  void aServerThatGivesNoAnswerIsPassedOverButNotCalledALiar(Manner manner) {
    mallory.manner = manner;
    RemoteServer slow = mallory.connect(HASTY);
    extra.add(slow);
    List<RemoteServer> all = List.of(slow, connections.get(1), connections.get(2));
    assertThat(pool(all, false).roots(CALL)).isEqualTo(ROOTS);
    assertThat(split(all, false)).isEqualTo(ROOTS.get(0));
    assertThatThrownBy(() -> pool(List.of(slow), false).roots(CALL))
        .isInstanceOf(PeerException.class)
        .hasMessageStartingWith("too few crypto servers are left: mallory at 127.0.0.1:");
    assertThat(warnings).hasSize(3).noneMatch(clause -> clause.contains("asked again"));
  }

  @Test
  void aFailedServerRestsForEverLongerAndThenComesBack() {
    mallory.manner = Manner.BUSY;
    ServerPool pool = pool(connections.subList(0, 1), true);
    List<Integer> asked = new ArrayList<>();
    for (int second = 0; second < 8; second++) {
      mallory.manner = second < 5 ? Manner.BUSY : Manner.HONEST;
      mallory.calls.clear();
      assertThat(List.of(pool.roots(CALL), pool.roots(CALL))).containsOnly(ROOTS);
      asked.add(mallory.calls.size());
      clock.addAndGet(Duration.ofSeconds(1).toNanos());
    }
    assertThat(asked).containsExactly(1, 1, 0, 1, 0, 0, 0, 2);
    assertThat(warnings).singleElement().asString().endsWith("refused: the queue is full");
  }

  @Test
  void aServerThatDiesInMidArrayLeavesTheWholeArrayToTheNext() throws Exception {
    List<BigInteger> values = Keys.values(CallLimits.MAX_LENGTH);
    try (LoopbackServers loopback =
        LoopbackServers.start(2, OffloadServerSettings.withWorkers(1), List.of())) {
      OffloadServer doomed = loopback.servers().get(0);
      ServerPool pool = pool(loopback.connections(), false);
      // A long array ahead of ours keeps the server from finishing before it is killed.
      BigInteger large = BigInteger.ONE.shiftLeft(4095).add(BigInteger.ONE);
      CompletableFuture<List<BigInteger>> cut =
          loopback.connections().get(0).ask(new Call.Powers(values, large, large));
      while (doomed.metrics().contains("items_total 0\n")) {
        Thread.sleep(2);
      }
      CompletableFuture<List<BigInteger>> roots =
          CompletableFuture.supplyAsync(() -> pool.roots(new Call.SentKey(KEY, values)));
      while (!doomed.metrics().matches("(?s).*waiting_items [3-5]\\d\\d\n.*")) {
        Thread.sleep(2);
      }
      doomed.close();
      assertThatThrownBy(() -> CryptoServer.await(cut)).isInstanceOf(PeerException.class);
      assertThat(Keys.powers(roots.get(), PUBLIC.e())).isEqualTo(values);
      assertThat(warnings).singleElement().asString().startsWith("server1 at ");
    }
  }

  @Test
  void anInterruptEndsTheWaitAndBlamesNobody() {
    mallory.manner = Manner.STALLED;
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> pool(connections.subList(0, 1), true).roots(CALL))
        .hasMessageEndingWith("was interrupted");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(warnings).isEmpty();
    // The cancelled call must not reach the record of a later test.
    mallory.manner = Manner.HONEST;
    CryptoServer.await(connections.get(0).ask(CALL));
  }

  private BigInteger split(List<RemoteServer> servers, boolean fallsBack) {
    return OffloadedKey.own(KEY, TrustLevel.ONE_SHARE, pool(servers, fallsBack))
        .root(VALUES.get(0));
  }

  private ServerPool pool(List<RemoteServer> servers, boolean fallsBack) {
    return new ServerPool(servers, fallsBack, warnings::add, clock::get);
  }
}
