package org.kegver.protocols.internal.experimental;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.KeyFactory;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Seeded;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.RsaKeyFiles;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServer;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Pbes2;
import org.kegver.sibling.format.UserFile;

/** Whole keys, with real servers on loopback. */
@Timeout(120)
@Tag("slow")
class AidedKeygenTest {
  /** Its first attempts hold a prime, so that a key of the real size takes one batch. */
  private static final String LUCKY = "lucky 27";

  private final LoopbackServers loopback =
      LoopbackServers.start(2, OffloadServerSettings.withWorkers(1), List.of());
  private final List<RemoteServer> servers = loopback.connections();

  @AfterEach
  void close() {
    loopback.close();
  }

  @Test
  void aStandardKeyIsAnOrdinaryOneUnderItsPassword() throws Exception {
    char[] password = "a password".toCharArray();
    AidedKeygen.Made made =
        AidedKeygen.standard(1024).make(servers, password, Seeded.random("1"), tried -> {});
    Bytes locked =
        UserFile.read(made.privateKey().getBytes(UTF_8)).one(FileKind.ENCRYPTED_PRIVATE_KEY);
    RSAPrivateCrtKey key =
        (RSAPrivateCrtKey)
            KeyFactory.getInstance("RSA")
                .generatePrivate(
                    new PKCS8EncodedKeySpec(Pbes2.decrypt(locked, password).toArray()));
    assertThat(key.getModulus().bitLength()).isEqualTo(1024);
    assertThat(List.of(key.getPrimeP(), key.getPrimeQ())).allMatch(p -> p.isProbablePrime(20));
    assertThat(made).hasToString("Made[secret]");
  }

  /** Each seed has two primes in its first batch. */
  @ParameterizedTest
  @CsvSource({"3072, lucky 116", "4096, lucky 80"})
  void aStandardKeyOfALargerSizeIsWhole(int bits, String seed) throws Exception {
    AidedKeygen.Made made =
        AidedKeygen.standard(bits).make(servers, null, Seeded.random(seed), tried -> {});

    // Reading it tries a root.
    CrtKey key = RsaKeyFiles.privateKey(made.privateKey().getBytes(UTF_8), () -> new char[0]);
    assertThat(key.publicKey()).isEqualTo(RsaKeyFiles.publicKey(made.publicKey().getBytes(UTF_8)));
    assertThat(key.publicKey().n().bitLength()).isEqualTo(bits);
  }

  @Test
  void anUnbalancedKeyOpensWhatItsPublicKeySeals() {
    AidedKeygen.Made made =
        AidedKeygen.unbalanced(2).make(servers, null, Seeded.random(LUCKY), tried -> {});
    Bytes message = Bytes.utf8("a session key");
    Bytes sealed =
        UnbalancedCodec.readPublic(made.publicKey().getBytes(UTF_8))
            .encrypt(message, Seeded.random("2"));
    UnbalancedKey key = UnbalancedCodec.read(made.privateKey().getBytes(UTF_8)).open(null);
    assertThat(key.decrypt(sealed, Seeded.random("3"))).contains(message);
  }

  @Test
  void aSingleServerGetsModuliWithTheLongerCofactor() {
    Scripted server =
        new Scripted("s", powers -> CompletableFuture.failedFuture(new PeerException("gone")));
    assertThatThrownBy(
            () ->
                AidedKeygen.unbalanced(1)
                    .make(List.of(server), null, Seeded.random("6"), tried -> {}))
        .hasMessage("gone");
    assertThat(server.received.stream().map(power -> power.modulus().bitLength()))
        .containsOnly(4096 + 8192);
  }

  /** Each batch is more than this server allows in a second. */
  @Test
  void aServerWithARateIsWaitedForButNotPastTheDeadline() {
    BlindingMethod method = new BlindingMethod.OneServer(new UnbalancedSizes(1024, 1024), 1);
    Coins coins = new Coins(Seeded.random("7"));
    try (LoopbackServers slow =
        LoopbackServers.start(
            1, new OffloadServerSettings(1, 512, 16, CallLimits.MAX_BITS), List.of())) {
      AttemptBatches batches =
          new AttemptBatches(slow.connections(), method, () -> method.draw(coins));
      assertThat(batches.next()).hasSameSizeAs(batches.next());
    }
    try (LoopbackServers slow =
            LoopbackServers.start(
                1, new OffloadServerSettings(1, 512, 1, CallLimits.MAX_BITS), List.of());
        RemoteServer hasty =
            new RemoteServer(slow.client(), slow.endpoints().get(0), Duration.ofMillis(700))) {
      new AttemptBatches(slow.connections(), method, () -> method.draw(coins)).next();
      assertThatThrownBy(new AttemptBatches(List.of(hasty), method, () -> method.draw(coins))::next)
          .isInstanceOf(PeerException.class);
    }
  }

  @Test
  void aServerThatDiesInMidArrayIsNamed() {
    CompletableFuture<AidedKeygen.Made> run =
        CompletableFuture.supplyAsync(
            () -> AidedKeygen.unbalanced(2).make(servers, null, Seeded.random("4"), tried -> {}));
    OffloadServer doomed = loopback.servers().get(1);
    while (doomed.metrics().contains("items_total 0\n") && !run.isDone()) {
      LockSupport.parkNanos(1_000_000);
    }
    doomed.close();
    assertThatThrownBy(() -> CryptoServer.await(run))
        .isInstanceOf(PeerException.class)
        .hasMessageContaining("server2");
  }

  /** To this client, a server that needs a second for an array has stalled. */
  @Test
  void aServerThatStallsIsNamed() {
    Duration patience = Duration.ofMillis(100);
    try (RemoteServer slow =
        new RemoteServer(loopback.client(), loopback.endpoints().get(0), patience)) {
      assertThatThrownBy(
              () ->
                  AidedKeygen.unbalanced(1)
                      .make(List.of(slow), null, Seeded.random("5"), tried -> {}))
          .isInstanceOf(PeerException.class)
          .hasMessageContaining("server1");
    }
  }
}
