package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.sibling.base.Bytes;

/** The findings of {@code verify}, its {@code --blocklist} and its {@code --receipt-out}. */
class VerifyForCaTest extends CommandFixture {
  private static final Prover.Result GOOD = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);

  @BeforeEach
  void writeRequests() throws IOException {
    write("good.pem", GOOD.requestPem());
    write("offline.pem", TestCa.offline(KeyType.EC_P256).requestPem());
    write("plain.der", TestCa.plainRequest(Seeded.keyPair("EC", 256, "plain")));
    write("weak.der", TestCa.plainRequest(Seeded.keyPair("RSA", 1024, "weak")));
    write("leaked.txt", GOOD.report().keyHash().orElseThrow());
  }

  @Test
  void aPlainRequestGetsItsFindings() {
    assertThat(kegver(VERIFY + " weak.der").assertStatus(1).prose())
        .contains(
            "weak.der: no-transcript", "Weak: The modulus has 1024 bits", "Requirements 6.1.5");
    assertThat(kegver(VERIFY + " plain.der").assertStatus(1).out()).doesNotContain("Weak");

    Run run = kegver(VERIFY + " --json weak.der plain.der good.pem").assertStatus(1);
    assertThat(run.column("decision")).containsExactly("not-verified", "not-verified", "allowed");
    assertThat(run.objects()).map(line -> line.get("findings").size()).containsExactly(1, 0, 0);
    assertThat(run.objects().get(0).at("/findings/0").toString())
        .startsWith(
            "{\"check\":\"size\",\"clause\":\"6.1.5\",\"advisory\":false,\"message\":\"The ");
  }

  @Test
  void aBlockedKeyIsRefusedThoughItVerifies() throws IOException {
    write("empty.txt", "");
    String line = VERIFY + " --blocklist empty.txt --blocklist leaked.txt good.pem";

    assertThat(kegver(line).assertStatus(1).out())
        .startsWith("good.pem: ok (online), REFUSED as blocked-key");
    Run json = kegver(line + " --json").assertStatus(1);
    assertThat(json.field("verdict")).isEqualTo("ok");
    assertThat(json.field("decision")).isEqualTo("blocked-key");
    kegver(VERIFY + " --blocklist empty.txt good.pem").assertStatus(0);
  }

  @Test
  void aBrokenBlocklistStopsEverything() {
    kegver(VERIFY + " --blocklist absent.txt good.pem").assertRefused("absent.txt", "no such file");
    kegver(VERIFY + " --blocklist params.pem good.pem").assertRefused("params.pem, line 1");
  }

  @Test
  void theReceiptGoesToANewFileOrToStandardOutput() throws IOException {
    String receipt = Bytes.of(GOOD.report().receipt().orElseThrow().encoded()).hex();

    kegver(VERIFY + " --receipt-out a.ext good.pem").assertStatus(0);
    Run piped = kegver(VERIFY + " --receipt-out - good.pem").assertStatus(0);

    assertThat(file("a.ext")).hasContent(piped.out());
    assertThat(piped.err()).contains("ok (online)");
    assertThat(piped.out().lines().filter(line -> !line.startsWith("#")))
        .containsExactly(
            "subjectAltName = DER:3011820f" + Bytes.utf8(TestCa.NAME).hex(),
            Receipt.OID + " = DER:" + receipt);
    kegver(VERIFY + " --receipt-out a.ext good.pem").assertRefused("a.ext already exists");
  }

  @ParameterizedTest
  @CsvSource({
    "plain.der, 1",
    "offline.pem, 1",
    "--require-ticket offline.pem, 1",
    "--allow-offline --max-attempt 1 offline.pem, 1",
    "--allow-offline --require-ticket good.pem, 2",
    "--blocklist leaked.txt good.pem, 1",
    "absent.pem, 2",
    "good.pem good.pem, 2"
  })
  void noReceiptIsWrittenUnlessTheOneRequestPasses(String arguments, int status) {
    kegver(VERIFY + " --receipt-out a.ext " + arguments).assertStatus(status);

    assertThat(file("a.ext")).doesNotExist();
  }

  @Test
  void anOfflineKeyGetsAReceiptOnlyIfTheOperatorSaysSo() {
    kegver(VERIFY + " offline.pem").assertStatus(0);
    assertThat(kegver(VERIFY + " --receipt-out a.ext offline.pem").assertStatus(1).prose())
        .contains("ticket-required", "--allow-offline");

    kegver(VERIFY + " --allow-offline --receipt-out a.ext offline.pem").assertStatus(0);

    assertThat(file("a.ext")).content().contains(Receipt.OID);
  }
}
