package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.Credential;
import org.kegver.client.sibling.ServiceAddress;
import org.kegver.client.sibling.ServiceClient;

/** The HTTPS client: whom it trusts, what it sends, and how it takes bad answers. */
@Tag("slow")
class RemoteTest extends ClientFixture {
  private static final String LINE = "enroll --out out --key-type ec-p256 --code-file code.txt";

  @Test
  void aServerThatIsNotThePinnedOneGetsNothing() throws Exception {
    String line = LINE + " --ca " + relay.url();
    // The issuing CA does not vouch for the service, and that is the likeliest wrong file.
    Files.copy(server.file("ca.pem"), file("ca.pem"));

    assertThat(kegver(line).assertStatus(3).err()).contains(relay.url(), "Java's trust store");
    assertThat(kegver(line + " --ca-file ca.pem").assertStatus(3).err()).contains("--ca-file");
    assertThat(kegver(line + " --ca-fingerprint " + "0".repeat(64)).assertStatus(3).err())
        .contains("not the one", server.fingerprint());
    clockOffset = Duration.ofDays(900);
    assertThat(kegver(enroll()).assertStatus(3).err()).contains("is valid from");
    assertThat(relay.count()).isZero();
  }

  @Test
  void aTrustedCertificateMustNameTheHostUnlessItIsPinned() throws Exception {
    new Openssl(programs())
        .run(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=other.test"
                + " -addext subjectAltName=DNS:other.test -keyout other-key.pem -out other.pem");
    String pin = new Openssl(programs()).run("x509 -in other.pem -noout -fingerprint -sha256");
    try (Relay other = new Relay(server, file("other-key.pem"), file("other.pem"))) {
      String line = LINE + " --ca " + other.url() + "/";

      assertThat(kegver(line + " --ca-file other.pem").assertStatus(3).err())
          .contains("not for this host");
      assertThat(other.count()).isZero();
      kegver(line + " --ca-fingerprint", pin).assertStatus(0);
    }
  }

  @Test
  void wrongUsageIsToldBeforeAnythingIsSent() throws Exception {
    String host = relay.url().substring("https://".length());
    Map<String, String> lines = new LinkedHashMap<>();
    lines.put(LINE, "--ca URL is missing");
    lines.put(enroll("http://" + host), "https://");
    lines.put(enroll("tls.pem"), "goes in --ca-file");
    lines.put(enroll("https://user:hunter2@" + host), "no user");
    lines.put(enroll() + " --ca-fingerprint " + server.fingerprint(), "only one");
    lines.put(LINE + " --ca-fingerprint abcd --ca " + relay.url(), "all 64");
    lines.put(enroll() + " --code " + text("code.txt").strip(), "never one");
    lines.put(enroll().replace("code.txt", "tls.pem"), "not a code");
    lines.put(enroll().replace("--code-file code.txt", "--code-env UNSET"), "not set");
    lines.put(enroll().replace("--code-file code.txt ", ""), "no terminal");

    lines.forEach(
        (line, part) ->
            assertThat(kegver(line).assertStatus(2).err())
                .contains(part)
                .doesNotContain("hunter2"));
    assertThat(relay.count()).isZero();
  }

  @Test
  void theAddressMayLackItsSchemeAndHaveCapitalsAndAFinalDot() throws Exception {
    kegver(enroll(relay.url().replace("https://localhost", "LocalHost."))).assertStatus(0);

    assertThat(text("out/current/ca.json")).contains('"' + relay.url() + '"');
  }

  @Test
  void aRedirectIsNotFollowed() {
    relay.next("requester", call -> call.answer(307, "", "Location", relay.url() + "/elsewhere"));

    assertThat(kegver(enroll()).assertStatus(3).err()).contains("never followed");
    assertThat(relay.count()).isOne();
  }

  @Test
  void aProblemIsShownAsShortSafeText() {
    String detail = "No\\u001b[2J\\nway" + "!".repeat(5000);
    relay.next("requester", call -> call.answer(403, "{\"detail\":\"" + detail + "\"}"));

    assertThat(kegver(enroll()).assertStatus(1).err())
        .contains("No\\u001b[2J")
        .hasLineCount(1)
        .hasSizeLessThan(800);
  }

  @Test
  void anAnswerThatIsNotOursIsThePeersFailure() {
    relay.next(
        "requester",
        call -> call.answer(404, "<html>"),
        call -> call.answer(500, "{\"title\":\"Oops\"}"),
        call -> call.answer(200, " ".repeat(9 << 20)));

    for (String part : List.of("a KEGVER service?", "HTTP 500: Oops", "more than 8 MiB")) {
      assertThat(kegver(enroll()).assertStatus(3).err()).contains(relay.url(), part);
    }
  }

  @Test
  void anAnswerThatBreaksOffIsAskedForAgain() throws Exception {
    relay.next(
        "enrollments",
        call -> {
          call.answer(201, call.forward().body().substring(0, 100));
          call.exchange().getResponseBody().flush();
          throw new IOException("cut");
        });

    kegver(enroll()).assertStatus(0);
    assertFinished();
  }

  @Test
  void aStreamHasNoLimit() throws Exception {
    relay.next("ledger", call -> call.answer(200, " ".repeat(9 << 20)));
    ServiceAddress service = new ServiceAddress(relay.url(), "", server.fingerprint());
    Shell shell = Shell.ofProcess();
    ClientContext context =
        new CaOptions().context(shell.child(folder, variables, shell.out()), new PasswordOptions());
    ServiceClient client = new ServiceClient(context, service, new Credential.Bearer("unused"));

    try (InputStream in = client.ledger()) {
      assertThat(in.transferTo(OutputStream.nullOutputStream())).isEqualTo(9 << 20);
    }
  }

  @Test
  void itComesBackAsToldUpToTheLimit() throws Exception {
    relay.next(
        "enrollments",
        call -> call.answer(429, "{\"detail\":\"Too many.\"}", "Retry-After", "0"),
        call -> call.answer(503, "", "Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"),
        call -> call.answer(202, "{}", "Retry-After", "0"),
        call -> call.answer(202, "{\"reason\":\"Awaits approval.\"}", "Retry-After", "3600"));

    assertThat(kegver(enroll()).assertStatus(3).err())
        .contains("Awaits approval", "3600 s", "--max-wait")
        .contains("HTTP 429: Too many; trying again")
        .containsOnlyOnce("trying again");
    assertThat(relay.bodies("enrollments")).hasSize(4);
    kegver(enroll()).assertStatus(0);
    assertFinished();
  }

  @Test
  void aServiceThatIsDownIsNamed() {
    String line = enroll();
    String url = relay.url();
    relay.close();

    assertThat(kegver(line).assertStatus(3).err()).contains(url, "cannot be reached");
  }
}
