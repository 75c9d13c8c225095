package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.cli.internal.Cli;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.Request;
import org.kegver.tests.Programs.Result;

/**
 * One service for all tests of the client's commands, and for each a folder, a code and a relay.
 */
@ExtendWith(ClientFixture.SharedService.class)
abstract class ClientFixture {
  static final String NAME = "device.kegver.test";

  static Server server;
  private static Path cache;

  @TempDir Path folder;
  Relay relay;
  Duration clockOffset = Duration.ZERO;
  final Map<String, String> variables = new HashMap<>();

  /** Starts the service on first use. With several forks, JUnit's store ends after each class. */
  static final class SharedService implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
      if (server != null) {
        return;
      }
      Path home = Files.createTempDirectory("kegver-client");
      cache = home.resolve("cache");
      server = Server.start(home.resolve("data"), ClusterTokens.settings(home));
      Thread end =
          new Thread(
              () -> {
                server.close();
                try (Stream<Path> files = Files.walk(home)) {
                  files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      Runtime.getRuntime().addShutdownHook(end);
    }
  }

  @BeforeEach
  final void startRelay() throws Exception {
    relay = new Relay(server);
    variables.put("XDG_CACHE_HOME", cache.toString());
    Files.writeString(file("code.txt"), server.code(NAME, 1) + "\n");
    Files.copy(server.file("tls.pem"), file("tls.pem"));
  }

  @AfterEach
  final void stopRelay() {
    relay.close();
  }

  /** The line that enrolls into the folder "out", through the relay. */
  String enroll() {
    return enroll(relay.url());
  }

  String enroll(String url) {
    return "enroll --out out --key-type ec-p256 --code-file code.txt --ca-file tls.pem --ca " + url;
  }

  /** Runs a line in this process, which is quick. Further arguments are taken whole. */
  Result kegver(String line, String... more) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Shell shell =
        new Shell(
            folder,
            variables,
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(err),
            Clock.offset(Clock.systemUTC(), clockOffset),
            false);
    String[] arguments = Programs.words(line, more);
    int status = Cli.run(shell, arguments);
    assertThat(out + "" + err).doesNotContainPattern("kgv_(code|token)_\\w|PRIVATE KEY");
    return new Result(List.of(arguments), status, out.toString(), err.toString());
  }

  Programs programs() {
    return Programs.in(folder).withVariable("XDG_CACHE_HOME", cache.toString());
  }

  /** Runs the real command, and kills it as soon as the condition holds. */
  void killWhen(BooleanSupplier condition, String line, String... more) {
    try (Running running = programs().start(Build.command(), Programs.words(line, more))) {
      running.until(condition);
    }
  }

  /** Runs the real command, and kills it in a call, before or after the service has seen that. */
  void killIn(String route, boolean served, String line) {
    AtomicBoolean reached = new AtomicBoolean();
    CountDownLatch killed = new CountDownLatch(1);
    relay.next(
        route,
        call -> {
          if (served) {
            call.forward();
          }
          reached.set(true);
          killed.await();
        });
    try {
      killWhen(reached::get, line);
    } finally {
      killed.countDown();
    }
    assertThat(reached).isTrue();
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  String text(String name) throws IOException {
    return Files.readString(file(name));
  }

  List<String> list(String name) throws IOException {
    try (Stream<Path> files = Files.list(file(name))) {
      return files.map(f -> f.getFileName().toString()).sorted().toList();
    }
  }

  String mode(String name) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file(name)));
  }

  /** The certificate in a folder, which must be for the key there. */
  Certificate pair(String name) throws IOException, FormatException {
    return CertifiedKey.of(
            PrivateKeys.read(Files.readAllBytes(file(name + "/key.pem"))),
            Certificate.readAll(Files.readAllBytes(file(name + "/fullchain.pem"))))
        .certificate();
  }

  /** The work is done, nothing secret is left over, and no share or key was sent in two ways. */
  void assertFinished() throws IOException, FormatException {
    pair("out");
    assertThat(list("out")).doesNotContain("pending");
    assertThat(list("out/current")).noneMatch(name -> name.matches("state.*|ticket.*|\\..*"));
    assertThat(relay.bodies("tickets")).doesNotHaveDuplicates();
    String request = text("out/current/request.pem");
    assertThat(relay.bodies("enrollments").stream().distinct())
        .singleElement()
        .satisfies(
            body -> {
              assertThat(body).startsWith(request);
              assertThat(PlainRequests.attachedTo(Bytes.utf8(body).toArray()).isPresent())
                  .isEqualTo(!Request.read(Bytes.utf8(request).toArray()).attestations().isEmpty());
            });
  }
}
