package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.tests.Programs.Result;

/** The client's archive, unpacked in a new place and with new dates. */
@EnabledIfSystemProperty(named = "kegver.packages", matches = "true")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "runs the POSIX script")
class ClientArchiveTest {
  @TempDir private static Path folder;
  private static Path archive;
  private static Path home;
  private static Programs programs;

  @BeforeAll
  static void unpack() throws IOException {
    archive = Build.product("kegver-client-*.tar.gz");
    Path target = Files.createDirectory(folder.resolve("path with  spaces"));
    Programs.in(target).run("tar", "-xzmf", archive.toString()).assertStatus(0);
    home = target.resolve("kegver-client-" + Build.VERSION);
    programs = Programs.in(folder).withVariable("JAVA_HOME", "/no-java");
  }

  @Test
  void isSmallAndLinksToNothingOfTheBuildMachine() throws IOException {
    assertThat(Files.size(archive)).isLessThanOrEqualTo(45_000_000);
    try (Stream<Path> files = Files.walk(home)) {
      assertThat(files).noneMatch(Files::isSymbolicLink);
    }
    assertThat(home.resolve("openapi.json")).isNotEmptyFile();
    assertThat(Build.product("kegver-client-*.cdx.json")).content().contains("openjdk", "picocli");
  }

  @Test
  void startsFromItsClassArchiveWithNoWarmUp() {
    Result result =
        programs
            .withVariable("JAVA_OPTS", "-Xlog:class+load")
            .run(home.resolve("bin/kegver"), "--version");
    assertThat(result.assertStatus(0).out())
        .contains("kegver " + Build.VERSION, "KegverMain source: shared objects file");
    assertThat(result.err()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"serve --data x", "ca-csr", "database move", "shared keygen", "offload serve"})
  void aCommandThatIsLeftOutNamesItsPackage(String line) {
    assertThat(kegver(words(line)).assertStatus(2).err())
        .contains("kegver " + words(line)[0], "kegver-service");
  }

  @Test
  void doesTheWorkOfAUserAndOfAnAuditor() {
    try (Server server = Server.start(folder.resolve("data"))) {
      String code = " --code-file data/demo-code.txt --key-type ec-p256";
      String[] unpinned = words("enroll --out www --ca " + server.url() + code);
      assertThat(kegver(unpinned).assertStatus(3).err()).contains("--ca-file");
      programs
          .withVariable("SSL_CERT_FILE", server.file("tls.pem").toString())
          .run(home.resolve("bin/kegver"), unpinned)
          .assertStatus(0);
      kegver(server.pinned("renew", "www", "--force")).assertStatus(0);
      kegver(server.pinned(words("request --key-out a.key --out a.csr" + code))).assertStatus(0);
      assertThat(kegver(words("verify --params data/params.pem a.csr")).assertStatus(0).out())
          .contains("ok (online)");
      Stream.of("a.csr", "a.key", "www/cert.pem", "data/params.pem")
          .forEach(file -> kegver("inspect", file).assertStatus(0));
      String days = "--from 2020-01-01 --to 2099-12-31";
      kegver(server.asAdmin(words("ledger pack --out pack.zip " + days))).assertStatus(0);
      String audit = "audit --pack pack.zip --ledger-key data/ledger.pem --ca-cert data/ca.pem";
      kegver(words(audit + " --report report.html www/versions/1/cert.pem www/cert.pem"))
          .assertStatus(0);
    }
  }

  private static Result kegver(String... arguments) {
    return programs.run(home.resolve("bin/kegver"), arguments);
  }
}
