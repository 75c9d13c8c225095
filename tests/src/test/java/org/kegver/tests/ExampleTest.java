package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Builds examples/mutual-tls as a user would, and runs it against the real service. */
@Tag("slow")
@DisabledOnOs(OS.WINDOWS)
class ExampleTest {
  private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+) \\(https");
  private static final Pattern ANSWER =
      Pattern.compile("(?m)^200 from server (\\w+): Hello, client (\\w+)\\n");

  @TempDir private Path folder;

  @Test
  void bothRenewAndNoRequestFails() throws Exception {
    Programs programs = Programs.in(folder).withTimeout(Duration.ofMinutes(5));
    build(programs);
    // A certificate begins a minute early, so this one is due after ten seconds.
    try (Server ca =
        Server.start(
            folder.resolve("data"),
            "--kegver.ca.lifetime=45s",
            "--kegver.policy.max-new-keys=1000")) {
      Files.copy(ca.file("tls.pem"), folder.resolve("tls.pem"));
      Files.writeString(folder.resolve("server-code.txt"), ca.code("localhost", 1));
      Files.writeString(folder.resolve("client-code.txt"), ca.code("client.kegver.test", 1));
      try (Running server =
          start(
              programs,
              "HelloServer --server.address=localhost --server.port=0 --ca=" + ca.url())) {
        server.until(() -> STARTED.matcher(server.out()).find());
        assertThat(server.out()).containsPattern(STARTED);
        String url =
            "https://localhost:"
                + STARTED.matcher(server.out()).results().findFirst().orElseThrow().group(1);
        call(programs, "HelloClient " + ca.url() + " " + url);

        // The same call fails without a certificate.
        String curl = "-sS --cacert data/ca.pem " + url;
        Programs.Result anonymous = programs.run("curl", Programs.words(curl));
        assertThat(anonymous.status()).as(anonymous.err()).isIn(35, 52, 55, 56);
        assertThat(server.out()).contains("Renewed until").doesNotContain("Not renewed");
      }
    }
  }

  private static void call(Programs programs, String line) {
    try (Running client = start(programs, line)) {
      client.until(() -> serials(client.out(), 1) > 1 && serials(client.out(), 2) > 1);
      String out = client.out();
      // The client ends at the first request that gets no answer, and prints every other one.
      if (serials(out, 1) < 2 || serials(out, 2) < 2) {
        throw new AssertionError("the client ended: " + client.await());
      }
      assertThat(out.substring(0, out.lastIndexOf('\n')).lines())
          .hasSizeGreaterThan(10)
          .allMatch(printed -> ANSWER.matcher(printed + "\n").matches());
    }
  }

  private static long serials(String out, int group) {
    return ANSWER
        .matcher(out)
        .results()
        .map((MatchResult line) -> line.group(group))
        .distinct()
        .count();
  }

  private static Running start(Programs programs, String line) {
    String options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp example/target/lib/* ";
    return programs.start(
        Programs.require("java"), Programs.words(options + "org.kegver.example." + line));
  }

  private void build(Programs programs) throws IOException {
    Path example = Build.ROOT.resolve("examples/mutual-tls");
    copy(example.resolve("pom.xml"), folder.resolve("example/pom.xml"));
    try (Stream<Path> files = Files.walk(example.resolve("src"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        copy(file, folder.resolve("example").resolve(example.relativize(file)));
      }
    }
    programs
        .withVariable("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .run(
            "mvn",
            Programs.words("-B -q -o -f example package", "-Dmaven.repo.local=" + repository()))
        .assertStatus(0);

    assertThat(folder.resolve("example/target/lib").toFile().list())
        .contains("kegver-client-" + Build.VERSION + ".jar")
        .noneMatch(jar -> jar.matches(".*(grpc|picocli|junit).*"));
  }

  /** KEGVER as `mvn install` lays it out, with links to all else in the user's repository. */
  private Path repository() throws IOException {
    Path users =
        Path.of(
            System.getProperty(
                "localRepository", System.getProperty("user.home") + "/.m2/repository"));
    Path own = folder.resolve("repository");
    linkAllBut("org", users, own);
    linkAllBut("kegver", users.resolve("org"), own.resolve("org"));
    copy(Build.ROOT.resolve("pom.xml"), installed(own, "kegver", ".pom"));
    for (String module : List.of("kegver-core", "kegver-client")) {
      Path jar = installed(own, module, ".jar");
      copy(Build.ROOT.resolve(module).resolve("target").resolve(jar.getFileName()), jar);
      copy(Build.ROOT.resolve(module).resolve("pom.xml"), installed(own, module, ".pom"));
    }
    return own;
  }

  private static Path installed(Path repository, String artifact, String extension) {
    return repository.resolve(
        Path.of("org/kegver", artifact, Build.VERSION, artifact + "-" + Build.VERSION + extension));
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to.getParent());
    Files.copy(from, to);
  }
}
