package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.kegver.web.internal.start.Serve;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import tools.jackson.databind.json.JsonMapper;

/**
 * {@code kegver serve}: what an operator sees at a start, in the log, and when something is wrong.
 */
@Tag("slow")
class StartTest {
  record Outcome(int status, String out, String err) {
    void assertFailed(int expected, String message) {
      assertThat(err).startsWith("kegver: ").contains(message).hasLineCount(1);
      assertThat(status).isEqualTo(expected);
    }
  }

  @Test
  void aFolderServesAgainAndALostPasswordIsReset() throws IOException {
    Path folder = TestService.newFolder();
    Enrolled enrolled;
    try (TestService first = TestService.startIn(folder)) {
      enrolled = first.enroll();
      first.as(first.file("demo-code.txt")).get("/api/v1/requester").assertStatus(200);
      assertThat(first.file("admin-password.txt"))
          .isNotEqualTo(TestService.shared().file("admin-password.txt"));
      assertOwnersAlone(folder);
    }

    Outcome reset = serve(folder, "--reset-password", "admin");

    assertThat(reset.status()).as(reset.err()).isZero();
    Path file =
        Path.of(reset.out().lines().findFirst().orElseThrow().replaceAll(".* is in (.*)\\.", "$1"));
    String password = Files.readString(file).strip();
    assertThat(reset.out() + reset.err()).doesNotContain(password);
    assertOwnersAlone(folder);
    try (TestService second = TestService.startIn(folder)) {
      Accounts accounts = second.bean(Accounts.class);
      assertThat(accounts.hasPassword("admin", password)).isTrue();
      assertThat(accounts.hasPassword("admin", second.file("admin-password.txt"))).isFalse();
      assertThat(Calls.rows(second, "action", "(command line)"))
          .singleElement()
          .asString()
          .contains("set-password");
      assertThat(Calls.enroll(second.as(enrolled.code()), enrolled.result()).field("certificate"))
          .isEqualTo(enrolled.certificatePem());
      assertThat(Calls.rows(second, "policy", "")).hasSize(1);
    }

    Files.writeString(folder.resolve("storage-key.txt"), "ab".repeat(32));
    serve(folder, "--port", "0").assertFailed(2, "storage-key.txt is not the key of this database");
  }

  @Test
  void theLogHasDecisionsAsJsonAndNoSecretAndMetricsCountByVerdict() {
    PrintStream console = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    TestService service = TestService.shared();
    LoggingSystem logging = service.bean(LoggingSystem.class);
    Enrolled enrolled;
    System.setErr(new PrintStream(log, true, UTF_8));
    logging.setLogLevel("org.kegver", LogLevel.INFO);
    try {
      enrolled = service.enroll();
      service.as(enrolled.code()).post(Calls.ENROLLMENTS, service.file("ca-key.pem"));
      service.as(enrolled.code()).post(Calls.TICKETS, service.file("ticket-key.pem"));
      service.as(enrolled.code().secret() + "0").get("/api/v1/requester");
      service.admin().post(CodeRules.CODES, service.file("admin-password.txt"));
    } finally {
      logging.setLogLevel("org.kegver", LogLevel.WARN);
      System.setErr(console);
    }

    String text = log.toString(UTF_8);
    assertThat(
            text.lines()
                .map(JsonMapper.shared()::readTree)
                .map(line -> line.path("verdict").asString()))
        .contains("ok", "malformed-request");
    assertThat(text)
        .contains(enrolled.keyHash())
        .doesNotContain("BEGIN")
        .doesNotContain(Calls.secrets(service, enrolled));
    assertThat(Calls.secrets(service, enrolled))
        .allSatisfy(secret -> assertThat(Calls.rows(service, "decision", secret)).isEmpty());
    assertThat(service.as(Role.MONITOR).get("/actuator/prometheus").assertStatus(200).text())
        .contains(
            "kegver_enrollments_total{decision=\"allowed\",route=\"api\",verdict=\"ok\"}",
            "kegver_enrollments_total{decision=\"not-verified\",route=\"api\",verdict=\"malformed-request\"}",
            "kegver_tickets_total{outcome=\"issued\"}",
            "kegver_verifications_seconds_count{verdict=\"ok\"}",
            "kegver_verification_queue")
        .doesNotContain(enrolled.code().name());
  }

  @Test
  void aPortInUse() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      serve(prepared(), "--port", Integer.toString(taken.getLocalPort()))
          .assertFailed(3, "choose another --port");
    }
  }

  @Test
  void aSignInProviderThatCannotBeReached() throws IOException {
    HttpServer provider = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    provider.createContext("/", HttpExchange::close);
    provider.start();
    String issuer = "http://127.0.0.1:" + provider.getAddress().getPort();
    String client = "--spring.security.oauth2.client.";
    try {
      Outcome outcome =
          serve(
              prepared(),
              "--port",
              "0",
              client + "provider.bank.issuer-uri=" + issuer,
              client + "registration.bank.client-id=kegver");
      outcome.assertFailed(3, "the sign-in provider cannot be used");
      assertThat(outcome.err()).contains(issuer);
    } finally {
      provider.stop(0);
    }
  }

  @Test
  void misspeltSettings() throws IOException {
    serve(prepared(), "--kegver.policy.max-atempt=3")
        .assertFailed(2, "no such setting: kegver.policy.max-atempt");
    Path folder = prepared();
    Files.writeString(folder.resolve("application.properties"), "kegver.polcy.max-attempt=3");
    serve(folder).assertFailed(2, "no such setting: kegver.polcy.max-attempt");
    Files.writeString(
        folder.resolve("application.properties"), "\uFEFFkegver.policy.max-attempt=3");
    serve(folder).assertFailed(2, "byte order mark");
    Files.writeString(
        folder.resolve("application.properties"),
        "kegver.setup.name=Müller",
        StandardCharsets.ISO_8859_1);
    serve(folder).assertFailed(2, "kegver.setup.name is not written in UTF-8");
  }

  @Test
  void wrongArguments() {
    Path folder = TestService.newFolder();

    serve(folder, "--port").assertFailed(2, "--port needs a value");
    serve(folder, "--port", "70000").assertFailed(2, "0 to 65535");
    serve(folder, "--prot=1").assertFailed(2, "is not understood");
    serve(folder, "--a" + ".a".repeat(50_000) + "!=1").assertFailed(2, "is not understood");
    serve(folder, "--kegver.data=elsewhere").assertFailed(2, "--data");
    serve(folder, "--reset-password", "admin").assertFailed(2, "not the data folder of a service");
    Outcome password = serve(folder, "--spring.datasource.password=hunter2");
    password.assertFailed(2, "other users can see arguments");
    assertThat(password.err()).doesNotContain("hunter2");
    assertThat(folder).isEmptyDirectory();
  }

  private static void assertOwnersAlone(Path folder) throws IOException {
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return;
    }
    try (var files = Files.newDirectoryStream(folder, "*.{pem,txt}")) {
      for (Path file : files) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .as("%s", file)
            .isEqualTo("rw-------");
      }
    }
  }

  static Path prepared() throws IOException {
    Path folder = TestService.newFolder();
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
    Files.writeString(folder.resolve("ticket-key.pem"), TestCa.ticketKeyPem());
    return folder;
  }

  static Outcome serve(Path folder, String... more) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] arguments =
        Stream.concat(Stream.of("--data", folder.toString()), Stream.of(more))
            .toArray(String[]::new);
    int status =
        Serve.run(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), arguments)
            .orElseThrow();
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
