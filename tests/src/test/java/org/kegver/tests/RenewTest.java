package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Receipt;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.tests.Programs.Result;

/** {@code kegver renew}, against the real service and real nginx. */
@Tag("slow")
class RenewTest extends ClientFixture {
  private static final String RENEW = "renew out --force";

  private Certificate first;

  @BeforeEach
  void enrollOnce() throws Exception {
    kegver(enroll(server.url())).assertStatus(0);
    first = pair("out");
    relay.showCertificateOf(file("out"));
  }

  @Test
  void itIsSilentUntilAThirdOfTheLifetimeIsLeft() throws Exception {
    clockOffset = Duration.ofDays(59);
    Result early = kegver("renew out --ca " + relay.url(), "--reload", "touch ran").assertStatus(0);
    assertThat(early.out() + early.err()).isEmpty();
    assertThat(relay.bodies("ca/status/" + first.encoded().sha256().hex())).hasSize(1);
    assertThat(relay.count()).isOne();
    assertThat(file("ran")).doesNotExist();

    clockOffset = Duration.ofDays(61);
    assertThat(kegver("renew out").assertStatus(0).out()).startsWith("Renewed");

    assertThat(pair("out").key().hash()).isNotEqualTo(first.key().hash());
    assertThat(pair("out").key().description()).isEqualTo(first.key().description());
    assertThat(pair("out/versions/1").serial()).isEqualTo(first.serial());
  }

  @Test
  void aKeptKeyKeepsItsReceipt() throws Exception {
    kegver("renew out --keep-key --days-left 91").assertStatus(0);
    kegver(RENEW + " --keep-key").assertStatus(0);

    assertThat(Stream.of(first, pair("out/versions/2"), pair("out")).map(Certificate::serial))
        .doesNotHaveDuplicates();
    assertThat(text("out/key.pem")).isEqualTo(text("out/versions/1/key.pem"));
    assertThat(mode("out/key.pem")).isEqualTo("rw-------");
    assertThat(Receipt.ofCertificate(Files.readAllBytes(file("out/cert.pem"))))
        .isPresent()
        .isEqualTo(Receipt.ofCertificate(first.encoded().toArray()));
  }

  @Test
  void anEndedTicketIsReplacedInTheSameRun() throws Exception {
    relay.next(
        "enrollments",
        call -> call.answer(422, "{\"code\":\"ticket-ended\",\"detail\":\"It has ended.\"}"));

    kegver(RENEW + " --ca " + relay.url()).assertStatus(0);

    assertThat(relay.bodies("enrollments")).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void goingBackWorksForOneVersion() {
    kegver(RENEW).assertStatus(0);
    programs().run("ln", "-sfn", "versions/1", "out/current").assertStatus(0);
    kegver(RENEW).assertStatus(0);
    kegver(RENEW).assertStatus(0);

    programs().run("ln", "-sfn", "versions/1", "out/current").assertStatus(0);

    assertThat(kegver(RENEW).assertStatus(1).err()).contains("replaced");
  }

  @Test
  void anExpiredCertificateNeedsANewCode() {
    clockOffset = Duration.ofDays(91);

    assertThat(kegver("renew out").assertStatus(2).err()).contains("expired", "new code");
  }

  @Test
  void aFailedHookRunsAgainUntilItSucceeds() throws Exception {
    String hook = "echo \"$KEGVER_DIR\" >> runs; test -f fine || { echo broken; exit 7; }";

    assertThat(kegver(RENEW, "--reload", hook).assertStatus(2).err())
        .contains("status 7", "broken");
    kegver("renew out", "--reload", hook).assertStatus(2);
    Files.createFile(file("fine"));
    kegver("renew out", "--reload", hook).assertStatus(0);
    kegver("renew out", "--reload", hook).assertStatus(0);

    assertThat(text("runs").lines()).hasSize(3).containsOnly(file("out").toString());
    assertThat(list("out/versions")).hasSize(2);
  }

  @Test
  void aRunInItsHookLocksOutAnotherAndAKillLeavesTheHookOwed() throws Exception {
    String[] line = Programs.words(RENEW, "--reload", "touch begun; exec sleep 120");
    try (Running running = programs().start(Build.command(), line)) {
      running.until(() -> Files.exists(file("begun")));
      assertThat(kegver(RENEW).assertStatus(2).err()).contains("another kegver");
    }

    kegver("renew out", "--reload", "touch ran").assertStatus(0);

    assertThat(file("ran")).exists();
    assertThat(list("out/versions")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --keep-key"})
  void aKilledRenewalLeavesTheOldPairAndIsFinishedThoughNotDue(String option) throws Exception {
    killIn("enrollments", true, RENEW + " --ca " + relay.url() + option);
    assertThat(pair("out").serial()).isEqualTo(first.serial());

    kegver("renew out --ca " + relay.url()).assertStatus(0);

    assertFinished();
    assertThat(pair("out").serial()).isNotEqualTo(first.serial());
    assertThat(list("out/versions")).hasSize(2);
  }

  @Test
  void aKillAtTheSwitchLeavesAPairAndLosesNoReload() throws Exception {
    killWhen(() -> Files.exists(file("out/versions/2/ca.json")), RENEW, "--reload", "touch ran");
    pair("out");

    kegver("renew out", "--reload", "touch ran").assertStatus(0);

    assertThat(pair("out").serial()).isNotEqualTo(first.serial());
    assertThat(file("ran")).exists();
  }

  @Test
  void theFirstFormatOfTheSavedServiceIsReadAndADamagedOneIsNot() throws Exception {
    String saved = "{\"version\":1,\"url\":\"%s\",\"trusted\":\"\",\"fingerprint\":\"%s\"}";
    Files.writeString(file("out/current/ca.json"), saved.formatted(server.url(), "0".repeat(64)));
    assertThat(kegver(RENEW).assertStatus(3).err()).contains("not trusted");

    kegver(RENEW + " --ca-fingerprint " + server.fingerprint()).assertStatus(0);
    assertThat(text("out/current/ca.json").strip())
        .startsWith(saved.formatted(server.url(), server.fingerprint()).replace("}", ","))
        .contains("\"anchors\":\"-----BEGIN CERTIFICATE");

    Files.writeString(file("out/current/ca.json"), "{\"version\":1}");
    assertThat(kegver(RENEW).assertStatus(2).err()).contains("ca.json", "damaged");
  }

  @Test
  void nginxServesTheNewCertificateAfterTheHook() throws Exception {
    Path nginx = Programs.require("nginx");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(
        file("nginx.conf"),
        """
        daemon off;
        pid nginx.pid;
        events {}
        http {
          access_log off;
          client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
          uwsgi_temp_path t; scgi_temp_path t;
          server {
            listen 127.0.0.1:%d ssl;
            ssl_certificate out/fullchain.pem;
            ssl_certificate_key out/key.pem;
          }
        }
        """
            .formatted(port));
    String[] options = {"-e", "stderr", "-p", folder.toString(), "-c", "nginx.conf"};
    String reload =
        Stream.concat(Stream.of(nginx.toString()), Stream.of(options))
            .map(Text::shellWord)
            .collect(Collectors.joining(" ", "", " -s reload"));
    try (Running running = programs().start(nginx, options)) {
      awaitServed(running, port, first);
      kegver(RENEW, "--reload", reload).assertStatus(0);
      assertThat(pair("out").serial()).isNotEqualTo(first.serial());
      awaitServed(running, port, pair("out"));
    }
  }

  private void awaitServed(Running nginx, int port, Certificate expected) throws Exception {
    var sockets = Server.trusting(server.file("ca.pem")).getSocketFactory();
    AtomicBoolean served = new AtomicBoolean();
    nginx.until(
        () -> {
          try (var socket = (SSLSocket) sockets.createSocket("127.0.0.1", port)) {
            socket.startHandshake();
            var own = (X509Certificate) socket.getSession().getPeerCertificates()[0];
            socket.getSession().invalidate();
            served.set(own.getSerialNumber().equals(expected.serial()));
          } catch (IOException notYetListening) {
            // The next round tries again.
          }
          return served.get();
        });
    assertThat(served).as(() -> nginx.await().toString()).isTrue();
  }
}
