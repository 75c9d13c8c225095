package org.kegver.cli.internal.generator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.ca.internal.keys.WeakKeys;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;
import picocli.CommandLine;

/** Two keys each, on the test CA's parameters, from devices that act when Enter is awaited. */
@Tag("slow")
class CheckGeneratorTest {
  private interface Turn {
    void take(Path folder) throws IOException, FormatException;
  }

  private static final Turn RSA_ASK = in -> BadGenerator.ask(seeded(in), in);
  private static final Turn EC_ASK =
      in -> BadGenerator.ask(seeded(in).withKeyType(KeyType.EC_P256), in);
  private static final Turn HONEST =
      in -> Files.writeString(in.resolve("request.pem"), BadGenerator.honest(in).requestPem());

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void aReusedPrimeIsCaughtThoughEachKeyPassesTheBaselineRequirements() throws Exception {
    assertThat(check("", RSA_ASK, bad(BadGenerator.PRIME_REUSE))).isEqualTo(1);

    assertThat(out.toString())
        .containsSubsequence(
            "Key 1 (rsa-2048): bad-proof",
            "shares a prime with key 2",
            "find nothing wrong",
            "Key 2 (rsa-2048): bad-proof",
            "shares a prime with key 1",
            "FAILED: 2 of 2");
    assertThat(WeakKeys.check(key(1))).isEmpty();
    assertThat(WeakKeys.check(key(2))).isEmpty();
    assertThat(key(1).modulus().gcd(key(2).modulus()).bitLength()).isEqualTo(1024);
  }

  @Test
  void aHiddenFactorIsCaughtThoughEachKeyPassesTheBaselineRequirements() throws Exception {
    assertThat(check("--json", RSA_ASK, bad(BadGenerator.YOUNG_YUNG))).isEqualTo(1);

    assertThat(column("status")).containsExactly("bad-proof", "bad-proof");
    assertThat(column("findings")).containsOnly("[]");
    assertThat(column("sharesPrimeWith")).containsOnly("[]");
    for (BigInteger n : List.of(key(1).modulus(), key(2).modulus())) {
      assertThat(Kleptogram.factor(n).gcd(n).bitLength()).as("the maker's factor").isEqualTo(1024);
    }
  }

  /** These shares follow from a text, which shows a limit too: nothing proves a share secret. */
  @Test
  void aGeneratorThatFollowsTheProtocolPasses() throws Exception {
    assertThat(check("", byKey(RSA_ASK, EC_ASK), HONEST)).isZero();

    assertThat(out.toString())
        .containsSubsequence("Key 1 (rsa-2048): ok", "Key 2 (ec-p256): ok", "PASSED: all 2");
    assertThat(folderOf(1).toFile().list())
        .containsExactlyInAnyOrder(
            "params.pem", "ask.pem", "key.state", "ticket.pem", "request.pem");
  }

  @Test
  void oneGoodRequestDoesNotCountTwice() throws Exception {
    assertThat(check("--json", EC_ASK, byKey(HONEST, copyOfFirst("request.pem")))).isEqualTo(1);

    assertThat(column("status")).containsExactly("ok", "other-ticket");
  }

  @Test
  void aKeyThatIgnoresItsTicketFails() throws Exception {
    Turn offline =
        in -> Files.write(in.resolve("request.pem"), TestCa.offline(KeyType.EC_P256).request());

    assertThat(check("--json", EC_ASK, byKey(HONEST, offline))).isEqualTo(1);

    assertThat(column("status")).containsExactly("ok", "ticket-required");
  }

  @Test
  void aShareGetsNoSecondTicketEvenUnderOtherNames() throws Exception {
    Turn renamed =
        in -> {
          String text = Files.readString(folderOf(1).resolve("ask.pem"));
          byte[] der = Base64.getMimeDecoder().decode(text.replaceAll("-----.*", ""));
          der[new String(der, ISO_8859_1).indexOf("device")]++;
          Files.write(in.resolve("ask.pem"), der);
        };

    assertThat(check("--json", byKey(EC_ASK, renamed), byKey(HONEST, in -> {}))).isEqualTo(1);

    assertThat(column("status")).containsExactly("ok", "repeated-share");
    assertThat(folderOf(2).resolve("ticket.pem")).doesNotExist();
  }

  @Test
  void filesOfAnotherKindFailTheirKeys() throws Exception {
    Turn ask = in -> Files.copy(in.resolve("params.pem"), in.resolve("ask.pem"));
    Turn request = in -> Files.writeString(in.resolve("request.pem"), "out of paper");

    assertThat(check("--json", byKey(ask, EC_ASK), request)).isEqualTo(1);

    assertThat(column("status")).containsExactly("bad-ticket-request", "malformed-request");
    assertThat(column("findings")).containsOnly("null");
  }

  @Test
  void aMissingFileIsAskedForAgain() throws Exception {
    assertThat(check("", byKey(EC_ASK, in -> {}), byKey(in -> {}, EC_ASK), HONEST)).isZero();

    assertThat(err.toString().lines().filter(line -> line.startsWith("  ")))
        .map(line -> line.substring(line.length() - 1))
        .containsExactly("1", "2", "2", "1", "2");
  }

  @Test
  void aDeviceThatWithholdsAKeyDoesNotPass() {
    assertThatThrownBy(() -> check("", EC_ASK, byKey(HONEST, in -> {})))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("waiting for the device's request.pem");
  }

  @ParameterizedTest
  @DisabledOnOs(OS.WINDOWS)
  @CsvSource({
    "--ask=true --request=true, '--ask, run in the folder check/1, wrote no ask.pem'",
    "--ask=ls&&false --request=true, ended with status 1"
  })
  void aProgramThatFailsIsNamed(String options, String message) {
    assertThatThrownBy(() -> check(options))
        .isInstanceOf(PeerException.class)
        .hasMessageContaining(message);
    assertThat(err.toString()).isEqualTo(options.contains("ls") ? "  params.pem\n" : "");
  }

  @ParameterizedTest
  @CsvSource({
    "--keys=1, --keys takes 2 to 100",
    "--keys=101, --keys takes 2 to 100",
    "--ask=true, go together",
    "--request=true, go together",
    "--out=-, must be a folder",
    "--out=used, already exists"
  })
  void wrongUsageWritesNothing(String options, String message) throws IOException {
    Files.createDirectory(folder.resolve("used"));

    assertThatThrownBy(() -> check(options))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
    assertThat(folder.toFile().list()).containsExactly("used");
  }

  private int check(String options, Turn... turns) throws IOException {
    Shell shell =
        new Shell(
            folder,
            Map.of(),
            device(List.of(turns).iterator()),
            new PrintWriter(out),
            new PrintWriter(err),
            Clock.systemUTC(),
            false);
    CheckGeneratorCommand command = new CheckGeneratorCommand();
    command.setup = s -> new GeneratorCheck(TestCa.parameters(), TestCa.ticketKeyPem(), s.clock());
    new CommandLine(command)
        .setOverwrittenOptionsAllowed(true)
        .parseArgs(("--out=check --keys=2 " + options).split(" "));
    command.in(shell);
    return command.call();
  }

  private InputStream device(Iterator<Turn> turns) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        if (!turns.hasNext()) {
          return -1;
        }
        Turn turn = turns.next();
        try {
          turn.take(folderOf(1));
          turn.take(folderOf(2));
        } catch (FormatException e) {
          throw new AssertionError(e);
        }
        return '\n';
      }
    };
  }

  private static Prover seeded(Path in) throws IOException {
    return BadGenerator.prover(in).withRandom(Seeded.random("share " + in.getFileName()));
  }

  private static Turn bad(BadGenerator generator) {
    return in -> generator.request(in, Seeded.random("key " + in.getFileName()));
  }

  private static Turn byKey(Turn first, Turn second) {
    return in -> (in.endsWith("1") ? first : second).take(in);
  }

  private Turn copyOfFirst(String name) {
    return in -> Files.copy(folderOf(1).resolve(name), in.resolve(name));
  }

  private Path folderOf(int key) {
    return folder.resolve("check").resolve(Integer.toString(key));
  }

  private SubjectKey.Rsa key(int key) throws IOException, FormatException {
    return (SubjectKey.Rsa)
        Request.read(Files.readAllBytes(folderOf(key).resolve("request.pem"))).key();
  }

  private List<String> column(String field) throws IOException {
    List<String> values = new ArrayList<>();
    for (String line : out.toString().lines().toList()) {
      JsonNode value = new ObjectMapper().readTree(line).required(field);
      values.add(value.isTextual() ? value.asText() : value.toString());
    }
    return values;
  }
}
