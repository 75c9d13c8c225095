package org.kegver.protocols.internal.offload.server;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.protocols.internal.offload.CryptoServer.await;
import static org.kegver.protocols.internal.offload.Keys.D;
import static org.kegver.protocols.internal.offload.Keys.KEY;
import static org.kegver.protocols.internal.offload.Keys.N;
import static org.kegver.protocols.internal.offload.Keys.PUBLIC;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.ClientCalls;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.Keys;
import org.kegver.protocols.internal.offload.OffloadMethod;
import org.kegver.protocols.internal.offload.Power;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.RsaPublicKey;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

@Timeout(60)
class OffloadServerTest {
  private static final PartyIdentity ALICE = Keys.identity("alice");
  private static final PartyIdentity WEB = Keys.identity("web");
  private static final PartyIdentity MAIL = Keys.identity("mail");
  private static final Duration PATIENT = Duration.ofSeconds(50);

  /** Minutes of work in all, in items of a fraction of a second. */
  private static final Call LONG =
      new Call.Powers(
          Collections.nCopies(CallLimits.MAX_LENGTH, TWO),
          ONE.shiftLeft(8191),
          ONE.shiftLeft(8191).add(BigInteger.valueOf(12_345)));

  private final List<String> problems = new CopyOnWriteArrayList<>();
  private final List<AutoCloseable> open = new ArrayList<>();
  private OffloadServer server;

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : open) {
      each.close();
    }
  }

  @Test
  void answersEveryCallOfThePaper() {
    RemoteServer remote = start(OffloadServerSettings.withWorkers(2), KEY);
    for (int count : List.of(1, 5)) {
      List<BigInteger> values = Keys.values(count);
      List<BigInteger> roots = Keys.powers(values, D);
      assertThat(remote.powers(values, D, N)).isEqualTo(roots);
      assertThat(await(remote.ask(new Call.SentKey(KEY, values)))).isEqualTo(roots);
      assertThat(await(remote.ask(new Call.HeldKey(PUBLIC, values)))).isEqualTo(roots);
    }
    BigInteger largest = ONE.shiftLeft(CallLimits.MAX_BITS).subtract(ONE);
    List<Power> powers =
        List.of(
            new Power(ZERO, ZERO, BigInteger.valueOf(3)),
            new Power(ZERO, D, N),
            new Power(TWO, N, BigInteger.valueOf(101)),
            new Power(N, BigInteger.valueOf(99), largest));
    assertThat(await(remote.ask(new Call.MultiPowers(powers))))
        .isEqualTo(powers.stream().map(p -> p.base().modPow(p.exponent(), p.modulus())).toList());
    assertThat(remote.largestModulus()).isEqualTo(CallLimits.MAX_BITS);
    assertThat(remote.metrics())
        .contains("kegver_offload_items_total 22\n")
        .contains("kegver_offload_calls_total{method=\"CrtExp\",code=\"OK\"} 1\n")
        .contains("kegver_offload_calls_total{method=\"HeldKeyArray\",code=\"OK\"} 2\n");
  }

  @Test
  void aHeldKeyServesOnlyItsClientsAndOthersCannotTellThatItIsThere() {
    start(OffloadServerSettings.withWorkers(1), KEY);
    RemoteServer mail = connect(MAIL, PATIENT);
    for (RsaPublicKey key : List.of(PUBLIC, new RsaPublicKey(N.add(TWO), PUBLIC.e()))) {
      assertThatThrownBy(() -> await(mail.ask(new Call.HeldKey(key, List.of(TWO)))))
          .hasMessage("alice at " + server.address() + " refused: it holds no such key for mail");
    }
    assertThatThrownBy(connect(Keys.identity("web"), PATIENT)::largestModulus)
        .isInstanceOf(PeerException.class);
    until(unused -> !problems.isEmpty());
    assertThat(problems.get(0)).startsWith("refused ");
  }

  @Test
  void aFaultInOneHalfOfAHeldKeyGivesNoResultThatWouldFactorIt() {
    CrtKey faulty =
        new CrtKey(PUBLIC, KEY.p(), KEY.q(), KEY.dp().flipBit(9), KEY.dq(), KEY.inverseOfQ());
    RemoteServer remote = start(OffloadServerSettings.withWorkers(1), faulty);
    assertThatThrownBy(() -> await(remote.ask(new Call.HeldKey(PUBLIC, Keys.values(3)))))
        .hasMessageEndingWith("failed its check, and was withheld");
    assertThat(problems).singleElement().asString().endsWith("this machine may be faulty");
  }

  @Test
  void aFullQueueRefusesItsFillerAndServesOthersFirst() {
    RemoteServer remote =
        start(new OffloadServerSettings(1, 512, 10_000_000, CallLimits.MAX_BITS), KEY);
    CompletableFuture<List<BigInteger>> flood = remote.ask(LONG);
    until(metrics -> !metrics.contains("waiting_items 0\n"));
    assertThatThrownBy(
            () -> raw(OffloadMethod.MOD_EXP_ARRAY.method(), OffloadMethod.writeCall(LONG)))
        .hasMessage("RESOURCE_EXHAUSTED: the queue is full");
    assertThat(connect(MAIL, PATIENT).powers(List.of(TWO), TWO, N))
        .containsExactly(BigInteger.valueOf(4));
    assertThat(flood).isNotDone();
  }

  @Test
  void cancellingOrADeadlineOrALostClientStopsTheWork() {
    RemoteServer remote =
        start(new OffloadServerSettings(1, 512, 10_000_000, CallLimits.MAX_BITS), KEY);
    CompletableFuture<List<BigInteger>> cancelled = remote.ask(LONG);
    until(metrics -> !metrics.contains("waiting_items 0\n"));
    cancelled.cancel(false);
    until(metrics -> metrics.contains("code=\"CANCELLED\"} 1\n"));
    remote.ask(LONG);
    until(metrics -> !metrics.contains("waiting_items 0\n"));
    remote.close();
    until(metrics -> metrics.contains("code=\"CANCELLED\"} 2\n"));
    RemoteServer hasty = connect(WEB, Duration.ofMillis(300));
    // On a slow machine the deadline may pass during the handshake, before the server has the call.
    while (server.metrics().contains("code=\"CANCELLED\"} 2\n")) {
      assertThatThrownBy(() -> await(hasty.ask(LONG))).isInstanceOf(PeerException.class);
    }
    until(metrics -> metrics.contains("waiting_items 0\n"));
    assertThat(server.metrics()).doesNotContain("code=\"OK\"");
  }

  @Test
  void refusesWhatIsPastALimitAndSaysWhich() {
    RemoteServer remote = start(new OffloadServerSettings(1, 512, 1, 2048), KEY);
    assertThat(remote.largestModulus()).isEqualTo(2048);
    assertThatThrownBy(() -> remote.powers(List.of(TWO), TWO, N.shiftLeft(1).add(ONE)))
        .hasMessageEndingWith("refused: a modulus has at most 2048 bits here");
    Bytes tooLong = new MessageWriter().number(CallLimits.MAX_LENGTH + 1).toBytes();
    assertThatThrownBy(() -> raw(OffloadMethod.CRT_ARRAY.method(), tooLong))
        .hasMessage("INVALID_ARGUMENT: a call takes 1 to 256 values");
    remote.powers(Keys.values(30), D, N);
    assertThatThrownBy(
            () ->
                raw(
                    OffloadMethod.CRT_EXP.method(),
                    OffloadMethod.writeCall(new Call.SentKey(KEY, List.of(TWO)))))
        .hasMessage("RESOURCE_EXHAUSTED: this client is over its rate of 1 a second");
    assertThat(connect(MAIL, PATIENT).powers(List.of(ONE), D, N)).containsExactly(ONE);
  }

  @Test
  void isHealthyUntilItDrainsAndThenFinishesItsCalls() {
    RemoteServer remote = start(OffloadServerSettings.withWorkers(1), KEY);
    assertThat(remote.isServing()).isTrue();
    HealthGrpc.HealthBlockingStub health = HealthGrpc.newBlockingStub(channel());
    assertThat(health.check(about("")).getStatus()).isEqualTo(ServingStatus.SERVING);
    assertThat(health.check(about(OffloadMethod.SERVICE)).getStatus())
        .isEqualTo(ServingStatus.SERVING);
    assertThatThrownBy(() -> health.check(about("other"))).hasMessageStartingWith("NOT_FOUND");
    Iterator<HealthCheckResponse> watch = health.watch(about(""));
    assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.SERVING);
    CompletableFuture<List<BigInteger>> inHand = remote.ask(new Call.Powers(Keys.values(20), D, N));
    until(metrics -> !metrics.contains("items_total 0\n"));
    server.drain();
    assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.NOT_SERVING);
    assertThat(await(inHand)).hasSize(20);
  }

  private RemoteServer start(OffloadServerSettings settings, CrtKey held) {
    ClientAccess access =
        new ClientAccess(
            List.of(WEB.certificate(), MAIL.certificate()),
            List.of(new ClientAccess.Grant(held, List.of("web"))));
    server = new OffloadServer(ALICE, new Address("127.0.0.1", 0), access, settings, problems::add);
    open.add(server);
    return connect(WEB, PATIENT);
  }

  private RemoteServer connect(PartyIdentity client, Duration timeout) {
    RemoteServer remote =
        new RemoteServer(
            client, new ServerEndpoint(ALICE.certificate(), server.address()), timeout);
    open.add(remote);
    return remote;
  }

  private static HealthCheckRequest about(String service) {
    return HealthCheckRequest.newBuilder().setService(service).build();
  }

  private ManagedChannel channel() {
    ManagedChannel channel = Rpc.client(WEB, ALICE.certificate(), server.address()).build();
    open.add(channel::shutdownNow);
    return channel;
  }

  private Bytes raw(MethodDescriptor<Bytes, Bytes> method, Bytes request) {
    return ClientCalls.blockingUnaryCall(channel(), method, CallOptions.DEFAULT, request);
  }

  private void until(Predicate<String> holds) {
    while (!holds.test(server.metrics())) {
      try {
        Thread.sleep(5);
      } catch (InterruptedException e) {
        throw new AssertionError(server.metrics(), e);
      }
    }
  }
}
