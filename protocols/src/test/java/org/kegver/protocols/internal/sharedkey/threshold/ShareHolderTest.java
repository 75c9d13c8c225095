package org.kegver.protocols.internal.sharedkey.threshold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureInput;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

class ShareHolderTest {
  private static final Dealer DEALER = Dealer.deal(1024, 2, 3);
  private static final SharedPublicKey KEY = DEALER.key();
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2027-01-02T03:04:05Z"), ZoneOffset.UTC);
  private static final Bytes DIGEST = Bytes.fromHex("ab".repeat(32));
  private static final ShareRequest SIGN =
      signing(new SignatureInput(SignatureScheme.pkcs1(PaddingHash.SHA256), DIGEST, Bytes.EMPTY));

  @TempDir Path folder;
  private final List<String> problems = new ArrayList<>();
  private ShareHolder holder;

  @BeforeEach
  void start() {
    holder = holder(false);
  }

  @AfterEach
  void stop() {
    holder.close();
  }

  /** The lines are the frozen sample of the log's version 1. */
  @Test
  void theLogSaysWhoAskedForWhat() throws IOException {
    SignatureScheme pss =
        new SignatureScheme(PaddingHash.SHA256, Optional.of(PaddingHash.SHA384), 2);
    ask(SIGN).join();
    ask(signing(new SignatureInput(pss, DIGEST, Bytes.fromHex("0102"))).proving(List.of(1))).join();
    assertRefused(ask(decrypting(BigInteger.TWO)), "without --allow-decrypt");
    assertRefused(holder.answer("s1", SIGN.encode(KEY, 0)), "only the cluster's clients");

    assertThat(Files.readString(log()))
        .isEqualTo(
            """
            {"version":1,"time":"2027-01-02T03:04:05Z","client":null,"operation":"start","server":"s0","keyHash":"KEY","decrypts":false}
            {"version":1,"time":"2027-01-02T03:04:05Z","client":"web","operation":"sign","scheme":"pkcs1","hash":"sha256","digest":"DIGEST"}
            {"version":1,"time":"2027-01-02T03:04:05Z","client":"web","operation":"sign","scheme":"pss","hash":"sha256","digest":"DIGEST","maskHash":"sha384","salt":"0102","proof":true}
            {"version":1,"time":"2027-01-02T03:04:05Z","client":"web","operation":"decrypt","scheme":"raw","hash":"sha256","digest":"dbc1b4c900ffe48d575b5da5c638040125f65db0fe3e24494b76ea986457d986","refused":"it was started without --allow-decrypt"}
            {"version":1,"time":"2027-01-02T03:04:05Z","client":"s1","operation":"unknown","refused":"it answers only the cluster's clients"}
            """
                .replace("KEY", Bytes.of(DEALER.pair().getPublic().getEncoded()).sha256().hex())
                .replace("DIGEST", DIGEST.hex()));
  }

  @Test
  void noLogMeansNoAnswerAndNoStart() throws IOException {
    Files.delete(log());
    Files.createDirectory(log());

    assertRefused(ask(SIGN), "cannot write its log");
    assertThat(problems).singleElement().asString().contains(log().toString());
    assertThatThrownBy(() -> holder(false)).isInstanceOf(InputException.class);

    Files.delete(log());
    ask(SIGN).join();
    assertThat(log()).content().hasLineCount(1);
  }

  @Test
  void aClientCannotChooseWhatIsRaisedUnderTheNameOfASignature() {
    ShareRequest disguised = new ShareRequest(BigInteger.TWO, SIGN.signature(), List.of());

    assertThat(ask(disguised).join()).isEqualTo(ask(SIGN).join());
    assertRefused(ask(decrypting(BigInteger.TWO).proving(List.of(1))), "--allow-decrypt");
  }

  @ParameterizedTest
  @CsvSource({
    "1, sha1, 20, 0, not sha1",
    "1, md5, 16, 0, unknown",
    "1, sha256, 90, 0, wrong length",
    "1, sha256, 32, 1, no salt",
    "2, sha256, 32, 95, too short",
    "2, sha256, 32, 5000, too long",
    "3, sha256, 32, 0, out of range"
  })
  void aBadSchemeIsRefused(int kind, String hash, int digest, int salt, String reason) {
    MessageWriter out = new MessageWriter().fixed(ShareRequest.keyId(KEY)).small(0).small(kind);
    (kind == 2 ? out.text(hash) : out).text(hash);
    out.bytes(Bytes.of(new byte[digest])).bytes(Bytes.of(new byte[salt])).small(0);

    assertRefused(holder.answer("web", out.toBytes()), reason);
  }

  @Test
  void otherBadQuestionsAreRefused() {
    assertRefused(ask(decrypting(BigInteger.ZERO)), "no inverse");
    assertRefused(ask(decrypting(KEY.n())), "out of range");
    assertRefused(ask(SIGN.proving(List.of(0))), "not its own");
    assertRefused(ask(SIGN.proving(List.of(1, 1))), "not its own");
    assertRefused(holder.answer("web", SIGN.encode(KEY, 1)), "another server");
    assertRefused(holder.answer("web", Bytes.EMPTY), "cut short");
  }

  @Test
  void proofsPastTheLimitAreRefusedAndSigningGoesOn() {
    ShareRequest proof = SIGN.proving(List.of(1));
    Optional<CompletableFuture<Bytes>> refused =
        Stream.generate(() -> ask(proof))
            .limit(1000)
            .filter(CompletableFuture::isCompletedExceptionally)
            .findFirst();

    assertRefused(refused.orElseThrow(), "too busy");
    assertThat(ask(SIGN).join().length()).isEqualTo(2 * 128);
  }

  private ShareHolder holder(boolean decrypts) {
    return new ShareHolder(
        DEALER.share(0),
        Set.of("web"),
        new ShareHolder.Options(log(), decrypts, CLOCK, problems::add));
  }

  private Path log() {
    return folder.resolve("requests.jsonl");
  }

  private CompletableFuture<Bytes> ask(ShareRequest question) {
    return holder.answer("web", question.encode(KEY, 0));
  }

  private static ShareRequest signing(SignatureInput input) {
    return new ShareRequest(input.padded(KEY.n()), Optional.of(input), List.of());
  }

  private static ShareRequest decrypting(BigInteger value) {
    return new ShareRequest(value, Optional.empty(), List.of());
  }

  private static void assertRefused(CompletableFuture<Bytes> answer, String reason) {
    assertThatThrownBy(answer::join)
        .hasCauseInstanceOf(PeerException.class)
        .hasMessageContaining(reason);
  }
}
