package org.kegver.protocols.internal.transport.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.sibling.base.Bytes;

@Timeout(120)
class RpcTest {
  private static final MethodDescriptor<Bytes, Bytes> WHO = ByteMethods.unary("test", "Who");

  private final PartyIdentity alice = Clusters.server("alice");
  private final PartyIdentity web = Clusters.client("web");
  private final Address address = alice.certificate().address().orElseThrow();
  private final BlockingQueue<RefusedCaller> strangers = new LinkedBlockingQueue<>();
  private Server server;

  @BeforeEach
  void serve() {
    ServerServiceDefinition service =
        ServerServiceDefinition.builder("test")
            .addMethod(
                WHO,
                ServerCalls.asyncUnaryCall(
                    (question, answer) -> {
                      answer.onNext(Bytes.utf8(Rpc.caller().name()));
                      answer.onCompleted();
                    }))
            .build();
    server =
        Rpc.start(
            Rpc.server(alice, address, List.of(web.certificate()), strangers::add)
                .addService(service),
            address);
  }

  @AfterEach
  void stop() {
    server.shutdownNow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "localhost"})
  void theServerKnowsWhoCallsWhateverItsHostIsCalled(String host) {
    assertThat(ask(web, alice.certificate(), new Address(host, address.port()), 60_000))
        .isEqualTo("web");
  }

  @Test
  void aStrangerIsToldSoEveryTimeAndIsReported() throws Exception {
    PartyIdentity namesake = Clusters.client("web");
    for (int i = 0; i < 5; i++) {
      assertThat(ask(namesake, alice.certificate(), address, 60_000))
          .isEqualTo("alice at " + address + " does not know our certificate");
      assertThat(strangers.take())
          .hasToString("an unknown certificate in the name of \"web\", from 127.0.0.1");
    }
  }

  @Test
  void aCertificateWhoseHostTheJdkCannotReadPassesTheHandshake() {
    PartyIdentity dotted =
        PartyIdentity.generate(
            "dotted",
            Optional.of(Address.parse("a.example.org.:1")),
            Clock.systemUTC(),
            new SecureRandom());
    Address listen = new Address("127.0.0.1", 0);
    Server own =
        Rpc.start(
            Rpc.server(dotted, listen, List.of(dotted.certificate()), strangers::add), listen);
    try {
      // It offers no service, which a client learns only after the handshake.
      assertThat(ask(dotted, dotted.certificate(), new Address("127.0.0.1", own.getPort()), 60_000))
          .endsWith("is running another command or another version of KEGVER");
    } finally {
      own.shutdownNow();
    }
  }

  @Test
  void aClientTrustsOnlyTheCertificateThatItDials() {
    assertThat(ask(web, Clusters.server("alice").certificate(), address, 60_000))
        .endsWith("showed the wrong certificate, one in the name of \"alice\"");
  }

  @Test
  void aClosedPortAndASilentOneAreToldApart() throws Exception {
    assertThat(ask(web, alice.certificate(), Clusters.freeAddress(), 60_000))
        .contains("refused the connection");
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      assertThat(
              ask(web, alice.certificate(), new Address("127.0.0.1", silent.getLocalPort()), 100))
          .endsWith("timed out");
    }
  }

  @Test
  void aPeersWordsStayText() {
    assertThat(
            CallFailures.cause(
                Status.PERMISSION_DENIED.withDescription("no\033[2J" + "x".repeat(9999))))
        .doesNotContain("\033")
        .hasSizeLessThan(400);
  }

  @Test
  void noNativeLibraryOfNettysComesFromASharedFolderOrStaysOnDisk() throws Exception {
    Path maps = Path.of("/proc/self/maps");
    assumeTrue(Files.exists(maps), "only Linux lists what a process has loaded");
    assertThat(ask(web, alice.certificate(), address, 60_000)).isEqualTo("web");
    assertThat(Files.readAllLines(maps))
        .filteredOn(line -> line.matches(".*netty_(tcnative|transport_native).*"))
        .allMatch(line -> line.contains("/kegver-tls") && line.endsWith("(deleted)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a.example.org:1", "192.0.2.1:65535", "[2001:db8::1]:7101", "a.example.org.:1"})
  void addressesSurviveACertificate(String text) {
    PartyCertificate certificate =
        PartyIdentity.generate(
                "a", Optional.of(Address.parse(text)), Clock.systemUTC(), new SecureRandom())
            .certificate();
    assertThat(
            PartyCertificate.read(certificate.pem().getBytes(StandardCharsets.UTF_8))
                .address()
                .orElseThrow())
        .hasToString(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "host",
        ":1",
        "h:0",
        "h:65536",
        "h:1/x",
        "u@h:1",
        "::1:80",
        "https://h:1",
        "1.2.3.999:1",
        "h :1"
      })
  void otherTextIsNoAddress(String text) {
    assertThatThrownBy(() -> Address.parse(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("is not an address");
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:5, 127.0.0.1:5",
    "localhost:5, localhost:5",
    "a.example.org:5, 0.0.0.0:5",
    "192.0.2.77:5, 0.0.0.0:5"
  })
  void onlyAnAddressOfThisMachineIsListenedOnAsItIs(String dialled, String listening) {
    assertThat(Address.parse(dialled).toListenOn()).hasToString(listening);
  }

  @ParameterizedTest
  @CsvSource({
    "0.0.0.0:5, true",
    "0:5, true",
    "[::]:5, true",
    "[0:0:0:0:0:0:0:0]:5, true",
    "[::0.0.0.0]:5, true",
    "[::1]:5, false",
    "10.0.0.0:5, false"
  })
  void everyInterfaceIsKnownInEachSpelling(String text, boolean every) {
    assertThat(Address.parse(text).isEveryInterface()).isEqualTo(every);
  }

  private static String ask(PartyIdentity who, PartyCertificate whom, Address where, int millis) {
    ManagedChannel client = Rpc.client(who, whom, where).build();
    try {
      CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(millis, TimeUnit.MILLISECONDS);
      return new String(
          ClientCalls.blockingUnaryCall(client, WHO, options, Bytes.EMPTY).toArray(),
          StandardCharsets.UTF_8);
    } catch (StatusRuntimeException e) {
      return whom + " at " + where + " " + CallFailures.cause(e.getStatus());
    } finally {
      client.shutdownNow();
    }
  }
}
