package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.TestCa;
import org.kegver.tests.Programs.Result;

/** The Debian packages and the container image, which a release makes on Debian. */
@EnabledIfSystemProperty(named = "kegver.packages", matches = "true")
class PackagesTest {
  private static final String CLIENT = "kegver-client_*.deb";
  private static final String SERVICE = "kegver-service_*.deb";

  @TempDir private Path folder;
  private Programs programs;

  @BeforeEach
  void requireDebian() {
    Programs.require("dpkg-deb");
    programs = Programs.in(folder).withTimeout(Duration.ofMinutes(10));
  }

  @Test
  void lintianFindsNoErrorOrWarning() throws IOException {
    String client = Build.product(CLIENT).toString();
    String service = Build.product(SERVICE).toString();
    programs.run("lintian", "--fail-on", "error,warning", client, service).assertStatus(0);
  }

  @Test
  void theDebianPackagesKeepKeysAndLedgerFromInstallingToPurging() throws IOException {
    Programs.require("systemd-analyze");
    Files.copy(Build.product(CLIENT), folder.resolve("client.deb"));
    Files.copy(Build.product(SERVICE), folder.resolve("service.deb"));
    assertThat(runIsolated("debian.bash").out()).endsWith("All steps passed.\n");
  }

  @Test
  void theImageServesEnrollsAndRenewsWithoutRoot() throws IOException {
    Stream.of("skopeo", "umoci", "runc", "jq", "curl").forEach(Programs::require);
    Files.copy(Build.product("kegver-image-*.tar"), folder.resolve("image.tar"));
    assertThat(runIsolated("image.bash").out()).endsWith("All steps passed.\n");
  }

  @Test
  void eachPackageHasItsManualPages() throws IOException {
    assertThat(contents(CLIENT))
        .contains("man1/kegver.1.gz", "man1/kegver-renew.1.gz", "man1/kegver-ledger-verify.1.gz")
        .doesNotContain("kegver-serve.1");
    assertThat(contents(SERVICE))
        .contains("man1/kegver-serve.1.gz", "man1/kegver-shared-keygen.1.gz", "openapi.json");
  }

  @Test
  void eachBillOfMaterialsListsWhatItsPackageHolds() throws IOException {
    assertThat(components("kegver-client_*.cdx.json"))
        .contains("openjdk", "picocli")
        .doesNotContain("spring-core", "grpc-core");
    assertThat(components("kegver-service_*.cdx.json"))
        .contains("spring-core", "grpc-core")
        .doesNotContain("openjdk");
    assertThat(components("kegver-image-*.cdx.json")).contains("spring-core", "openjdk", "libc6");
  }

  private String contents(String deb) throws IOException {
    return programs.run("dpkg-deb", "-c", Build.product(deb).toString()).assertStatus(0).out();
  }

  private static List<String> components(String bill) throws IOException {
    return new ObjectMapper()
        .readTree(Build.product(bill).toFile())
        .get("components")
        .findValuesAsText("name");
  }

  /** The namespaces end with the script, and take its mounts and processes with them. */
  private Result runIsolated(String script) throws IOException {
    Programs.require("ip");
    String isolation = "--mount --net --pid --kill-child --mount-proc";
    if (programs.run("unshare", Programs.words(isolation, "true")).status() != 0) {
      System.err.println("SKIPPED: " + script + " needs root, with the right to make namespaces");
      abort("no namespaces");
    }
    for (String name : List.of("params.pem", "ticket-key.pem")) {
      Files.write(folder.resolve(name), TestCa.sample(name));
    }
    String path = Build.ROOT.resolve("tests/src/test/resources/packages/" + script).toString();
    return programs.run("unshare", Programs.words(isolation, "bash", path)).assertStatus(0);
  }
}
