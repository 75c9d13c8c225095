package org.kegver.protocols.internal.sharedkey.ceremony;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Vectors;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.SubjectKey;

/** Alpha is the CA, and bravo the user. */
@Tag("slow")
class HandOverTest {
  private final Servers servers = new Servers(2, 2, 512);
  @TempDir Path ca;
  @TempDir Path user;

  @BeforeEach
  void agree() {
    servers.terms = server -> new KeygenTerms(Bytes.EMPTY, 512, 2, false, Optional.of("bravo"));
  }

  @Test
  void theUserGetsTheKeyThatTheCaHasRecordedAndAnAbandonedRunCounts() throws Exception {
    UnaryOperator<Bytes> leave =
        message -> {
          throw new IllegalStateException("I do not like these candidates");
        };
    servers.conduct =
        (server, honest) -> server == 1 ? new Liar(honest, "first test", i -> true, leave) : honest;
    assertThat(handOver().get(0).failure()).isInstanceOf(PeerException.class);
    servers.conduct = (server, honest) -> honest;

    var endings = handOver();

    Bytes pkcs8 =
        UserFile.read(Files.readAllBytes(user.resolve("key.pem"))).one(FileKind.PRIVATE_KEY);
    var key =
        (RSAPrivateCrtKey)
            KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(pkcs8.toArray()));
    Bytes publicKey =
        new SubjectKey.Rsa(key.getPrimeP().multiply(key.getPrimeQ()), PrimeLayout.E, true)
            .canonical();
    assertThat(endings).allMatch(ending -> ending.value().result().equals(publicKey));
    assertThat(log().runs()).isEqualTo(2);
    assertThat(Files.readAllLines(log().file()))
        .hasSize(3)
        .last()
        .asString()
        .contains("handed-over", publicKey.sha256().hex());
    assertThat(ca.toFile().list()).containsExactly("hand-overs.jsonl");
    assertThatThrownBy(() -> new SharedKeyFolder(user).requireRoomForKey(user.resolve("key.pem")))
        .hasMessageContaining("never overwritten");
  }

  @Test
  void aCaThatHandsOverOtherSharesIsNamed() {
    servers.conduct =
        (server, honest) ->
            server == 0 ? new Liar(honest, "hand-over", i -> true, Liar.flip(-1)) : honest;

    assertThat(handOver().get(1).failure())
        .hasMessage("alpha cheated: the shares that it handed over do not give the modulus");
    assertThat(user).isEmptyDirectory();
  }

  @Test
  void aUserWhoseProofFailsGetsNoShares() throws IOException {
    servers.conduct =
        (server, honest) ->
            server == 1
                ? new Liar(honest, "proof of the product", i -> true, Liar.flip(-1))
                : honest;

    assertThat(handOver().get(0).failure()).isInstanceOf(CheatingException.class);
    assertThat(user).isEmptyDirectory();
    assertThat(Files.readString(log().file())).contains("started").doesNotContain("handed-over");
  }

  @Test
  void aUserWhoDoesNotConfirmTheRunGetsNoShares() throws IOException {
    AtomicBoolean proved = new AtomicBoolean();
    UnaryOperator<Bytes> note =
        message -> {
          proved.set(true);
          return message;
        };
    AtomicInteger sentSince = new AtomicInteger();
    servers.conduct =
        (server, honest) ->
            server == 1 ? new Liar(honest, "responses of the test", i -> true, note) : honest;
    // After its last responses, the user says only what it has heard.
    servers.wire =
        (sender, receiver, number, message) ->
            sender == 1 && proved.get() && sentSince.incrementAndGet() == 2
                ? List.of(Liar.flip(-1).apply(message))
                : List.of(message);

    assertThat(handOver().get(0).failure()).hasMessageEndingWith("it heard other messages");
    assertThat(Files.readString(log().file())).doesNotContain("handed-over");
  }

  @Test
  void aCaThatCannotCountTheRunDoesNotBegin() throws IOException {
    Files.createDirectory(log().file());

    assertThat(handOver().get(0).failure())
        .hasMessageContaining("hand-overs.jsonl: cannot be written");
    assertThat(user).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16"})
  void theFrozenLogIsCountedHoweverItWasSaved(String charset) throws IOException {
    String frozen = new String(Vectors.resource("/samples/shared-v1/hand-overs.jsonl"), UTF_8);
    Files.writeString(log().file(), frozen.replace("\n", "\r\n"), Charset.forName(charset));

    assertThat(new HandOverLog(new SharedKeyFolder(ca), "laptop", Clock.systemUTC()).runs())
        .isEqualTo(2);
    assertThat(log().runs()).isZero();
  }

  @Test
  void aLogThatWasSortedAndIndentedOrCutShortIsCountedInFull() throws IOException {
    Files.writeString(
        log().file(),
        """
        {
          "event": "started",
          "run": "01",
          "user": "bravo"
        }
        {"event":"started","user":"charlie","ti
        {"user":"bravo","event":"handed-over"}
        {"user":"bravo","event":"started"}
        """);

    assertThat(log().runs()).isEqualTo(2);
  }

  private HandOverLog log() {
    return new HandOverLog(new SharedKeyFolder(ca), "bravo", Clock.systemUTC());
  }

  private List<Ending<Ceremony.Outcome<Bytes>>> handOver() {
    return new MemoryNetwork(2, servers.wire)
        .run(
            channel ->
                channel.self() == 0
                    ? servers.ceremony(channel).give(log())
                    : servers
                        .ceremony(channel)
                        .take(
                            key ->
                                new SharedKeyFolder(user)
                                    .createKey(key, null, new SecureRandom())));
  }
}
