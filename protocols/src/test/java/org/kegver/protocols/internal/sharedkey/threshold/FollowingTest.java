package org.kegver.protocols.internal.sharedkey.threshold;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.protocols.sibling.status.ClusterStatus.State;
import org.kegver.sibling.base.Bytes;

/** A client that stays open while its servers come, go and get new shares. */
class FollowingTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String CLUSTER = "cluster.conf";
  private static final String PUBLIC = "shared-public.pem";

  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final List<String> refusals = new CopyOnWriteArrayList<>();
  private final List<DealtCluster> clusters = new ArrayList<>();

  @TempDir Path root;
  private DealtCluster old;
  private SharedKey key;
  private PrivateOperation operation;

  @BeforeEach
  void open() throws IOException {
    old = kept(new DealtCluster(root, 2, 3));
    key = new SharedKey(new SharedKeyFolder(old.client()), PATIENCE, warnings::add, refusals::add);
    operation = key.operation();
  }

  @AfterEach
  void noServerWasCalledWrong() {
    key.close();
    clusters.forEach(DealtCluster::close);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aProbeTellsTheStatesApartAndLeavesNoLineInALog() {
    old.run(0).start(old.dealer().reshared(2, 3).share(1));

    ClusterStatus status = key.probe(PATIENCE);

    assertThat(status.servers())
        .extracting(ClusterStatus.Server::state)
        .containsExactly(State.ANSWERS, State.OTHER_EPOCH, State.NO_ANSWER);
    assertThat(status.summary()).isEqualTo("1 of 3 share servers answers, and the key needs 2");
    assertThat(old.logFile(0)).content().hasLineCount(1);
    assertThat(old.logFile(1)).content().hasLineCount(1);
    old.run(0, 2);
    assertThat(key.probe(PATIENCE).hasEnough()).isTrue();
  }

  @Test
  void aProbeGivesUpOnAStalledServer() throws IOException {
    try (ServerSocket silent = new ServerSocket()) {
      silent.bind(new InetSocketAddress("127.0.0.1", old.address(0).port()));

      assertThat(key.probe(Duration.ofMillis(200)).servers().get(0).detail())
          .isEqualTo("did not answer in time");
    }
  }

  @Test
  void aServerWithoutTheProbeCountsOnlyForAClientThatItAdmits() {
    SharedKeyFolder folder = new SharedKeyFolder(root.resolve("s0"));
    Address address = old.address(0);
    Server bare =
        Rpc.start(
            Rpc.server(folder.identity(), address, folder.cluster().clients(), caller -> {}),
            address);
    try (SharedKey stranger =
        new SharedKey(new SharedKeyFolder(old.stranger("other")), PATIENCE, warnings::add)) {
      assertThat(key.probe(PATIENCE).answering()).isEqualTo(1);
      assertThat(stranger.probe(PATIENCE).answering()).isZero();
    } finally {
      Rpc.awaitEnd(bare.shutdownNow());
    }
  }

  @Test
  void theOldServersSignUntilEnoughNewOnesAnswerAndThenNeverAgain() throws IOException {
    DealtCluster next = kept(old.run(0, 1).reshared(root.resolve("next"), 3, 4)).run(0, 1);
    Bytes before = sign();
    copy(next, CLUSTER, PUBLIC);

    assertThat(sign()).isEqualTo(before);
    assertThat(key.probe(PATIENCE).unusedFiles().orElseThrow()).contains("2 of 4");
    assertThat(next.logFile(0)).content().hasLineCount(1);

    next.run(0, 1, 3);
    assertThat(key.probe(PATIENCE).epoch()).isEqualTo(epochOf(next));
    assertThat(key.status().unusedFiles()).isEmpty();
    assertThat(sign()).isEqualTo(before);
    assertThat(next.logFile(3)).content().hasLineCount(2);

    next.run();
    assertThatThrownBy(this::sign).hasMessageContaining("needs 3 of 4");
    assertThat(old.logFile(0)).content().hasLineCount(3);
    assertThat(refusals).isEmpty();
  }

  @Test
  void oldFilesThatAreCopiedBackAreRefused() throws IOException {
    DealtCluster next = kept(old.run(0, 1).reshared(root.resolve("next"), 2, 3)).run(0, 1);
    copy(next, CLUSTER, PUBLIC);
    assertThat(key.probe(PATIENCE).epoch()).isEqualTo(epochOf(next));

    for (String name : List.of(CLUSTER, PUBLIC)) {
      Files.copy(root.resolve("s0").resolve(name), old.client().resolve(name), REPLACE_EXISTING);
    }

    assertThat(key.probe(PATIENCE).epoch()).isEqualTo(epochOf(next));
    assertThat(refusals).singleElement().asString().contains("this client has left");
  }

  @Test
  void noSignatureFailsWhileFilesAndServersChangeUnderIt() throws IOException {
    DealtCluster next = kept(old.run(0, 1).reshared(root.resolve("next"), 2, 3));
    Bytes expected = sign();
    AtomicBoolean changing = new AtomicBoolean(true);
    CompletableFuture<Void> other =
        CompletableFuture.runAsync(
            () -> {
              while (changing.get()) {
                assertThat(sign()).isEqualTo(expected);
              }
            });
    try {
      copy(next, PUBLIC);
      sign();
      copy(next, CLUSTER);
      sign();
      next.run(1, 2);
      old.run();
      assertThat(sign()).isEqualTo(expected);
    } finally {
      changing.set(false);
    }
    other.join();
    assertThat(key.status().epoch()).isEqualTo(epochOf(next));
  }

  @Test
  void aClientThatIsBehindIsToldWhatToDoAndTrustsNoNewServer() throws IOException {
    DealtCluster next = kept(old.refreshed(root.resolve("next"))).run(0, 1, 2);

    assertToldOfAnotherEpoch();
    assertThat(next.logFile(0)).content().hasLineCount(1);

    copy(next, CLUSTER, PUBLIC);
    assertThat(sign().length()).isEqualTo(256);
  }

  @Test
  void aServerWithAShareOfAnotherEpochIsNoCheater() {
    old.run(0).start(old.dealer().reshared(2, 3).share(1));

    assertToldOfAnotherEpoch();
    old.run(0, 1, 2);
    assertThat(sign().length()).isEqualTo(256);
  }

  @ParameterizedTest
  @CsvSource({
    "only the public file, cluster.conf is still the old one",
    "only the cluster,     shared-public.pem is still the old one",
    "another quorum,       do not fit each other",
    "another key,          holds another public key",
    "cut short,            shared-public.pem",
    "deleted,              there is no such file"
  })
  void badFilesAreRefusedOnceAndTheOldOnesStayInUse(String fault, String cause) throws IOException {
    DealtCluster next = kept(old.run(0, 1).reshared(root.resolve("next"), 2, 3));
    Path file = old.client().resolve(PUBLIC);
    switch (fault) {
      case "only the public file" -> copy(next, PUBLIC);
      case "only the cluster" -> copy(next, CLUSTER);
      case "another quorum" -> copy(old.reshared(root.resolve("wider"), 2, 4), PUBLIC);
      case "another key" -> {
        copy(next, CLUSTER);
        Files.writeString(file, PublicKeyCodec.pem(Dealer.deal(512, 2, 3).key()));
      }
      case "cut short" -> Files.writeString(file, Files.readString(file).substring(0, 300));
      default -> Files.delete(file);
    }

    assertThat(sign()).isEqualTo(sign());
    assertThat(refusals).singleElement().asString().contains("stay in use", cause);
    assertThat(key.status().unusedFiles()).contains(refusals.get(0));
    old.run();
    assertThatThrownBy(this::sign).hasMessageContaining(refusals.get(0));

    copy(next.run(0, 2), CLUSTER, PUBLIC);
    assertThat(sign().length()).isEqualTo(256);
    assertThat(key.status().unusedFiles()).isEmpty();
  }

  private void assertToldOfAnotherEpoch() {
    assertThatThrownBy(this::sign)
        .isInstanceOf(PeerException.class)
        .hasMessageContainingAll("seem to hold another epoch", "kegver shared update");
  }

  private DealtCluster kept(DealtCluster cluster) {
    clusters.add(cluster);
    return cluster;
  }

  private void copy(DealtCluster from, String... names) throws IOException {
    for (String name : names) {
      Files.copy(from.client().resolve(name), old.client().resolve(name), REPLACE_EXISTING);
    }
  }

  private static String epochOf(DealtCluster cluster) {
    return PublicKeyCodec.epoch(cluster.dealer().key()).hex();
  }

  private Bytes sign() {
    return SignatureScheme.pkcs1(PaddingHash.SHA256)
        .sign(operation, Bytes.EMPTY.sha256(), new SecureRandom());
  }
}
