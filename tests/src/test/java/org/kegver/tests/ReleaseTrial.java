package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The last commit, built twice from fresh clones, and then used as the README says. */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class ReleaseTrial {
  private static final String TOP = "kegver-" + Build.VERSION;
  private static final Duration LONG = Duration.ofMinutes(20);

  @TempDir private static Path temporary;
  private static Path first;
  private static Path second;

  @BeforeAll
  static void buildTwice() {
    first = clone("first");
    second = clone("a second elsewhere");
    // Its own repository, so that nothing is installed for the user and nothing installed is used.
    shell(first, "umask 022; TZ=UTC " + maven() + " install -Prelease -DskipTests");
    shell(
        second,
        "umask 002; TZ=Asia/Kathmandu LC_ALL=C " + maven() + " package -Prelease -DskipTests");
  }

  @Test
  void bothBuildsGiveTheSameBytes() throws IOException {
    List<String> products =
        new ArrayList<>(
            List.of(
                "prover-cli/target/" + TOP + ".tar.gz",
                "prover-cli/target/" + TOP + ".zip",
                "ca-plugin/target/kegver-ejbca-" + Build.VERSION + ".jar",
                "target/" + TOP + ".cdx.json"));
    for (String library : List.of("kegver-core", "ca-plugin", "protocols")) {
      for (String kind : List.of("", "-sources", "-javadoc")) {
        products.add("%s/target/%<s-%s%s.jar".formatted(library, Build.VERSION, kind));
      }
    }
    List<String> differing = new ArrayList<>();
    for (String product : products) {
      if (Files.mismatch(first.resolve(product), second.resolve(product)) >= 0) {
        differing.add(product);
      }
    }
    assertThat(differing).isEmpty();
  }

  @Test
  void theBillOfMaterialsListsEveryJarOfTheArchive() throws IOException {
    List<String> listed = new ArrayList<>();
    for (JsonNode component :
        new ObjectMapper()
            .readTree(first.resolve("target/" + TOP + ".cdx.json").toFile())
            .get("components")) {
      listed.add(component.get("name").asText() + "-" + component.get("version").asText());
    }
    try (ZipFile zip = new ZipFile(first.resolve("prover-cli/target/" + TOP + ".zip").toFile())) {
      assertThat(
              zip.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> name.contains("/lib/") && name.endsWith(".jar"))
                  .map(name -> name.replaceAll(".*/|(-unsigned)?\\.jar$", "")))
          .isNotEmpty()
          .isSubsetOf(listed);
    }
    assertThat(listed).noneMatch(name -> name.matches("(junit|jmh|archunit|playwright).*"));
  }

  @Test
  void theReadmeWorksFromTheArchive() throws IOException {
    Path folder = Files.createTempDirectory(temporary, "archive");
    shell(
        folder,
        "tar -xzf '"
            + first
            + "/prover-cli/target/"
            + TOP
            + ".tar.gz' && "
            + TOP
            + "/bin/kegver warm-up");
    followReadme(folder.resolve(TOP), folder.resolve(TOP + "/bin/kegver"));
  }

  @Test
  void theReadmeWorksFromAFreshClone() throws IOException {
    Path fresh = clone("fresh");
    followReadme(fresh, fresh.resolve("kegver"));
  }

  @Test
  void anOutsideProjectBuildsOnTheLibrary() throws IOException {
    Path project = Files.createTempDirectory(temporary, "outside");
    Files.writeString(
        project.resolve("pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>example</groupId><artifactId>example</artifactId><version>1</version>
          <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
          <dependencies>
            <dependency><groupId>org.kegver</groupId><artifactId>kegver-core</artifactId><version>%s</version></dependency>
          </dependencies>
        </project>
        """
            .formatted(Build.VERSION));
    Path sources = Files.createDirectories(project.resolve("src/main/java"));
    JavaGuideTest.writeExample(sources, project);

    shell(
        project,
        maven()
            + " compile org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies");

    assertThat(project.resolve("target/dependency").toFile().list()).hasSize(2);
    assertThat(shell(project, "java -cp 'target/classes:target/dependency/*' Example"))
        .startsWith("ok: ");
  }

  /** Runs the README's commands outside the checkout. */
  private static void followReadme(Path home, Path command) throws IOException {
    List<Guide.Block> blocks =
        Guide.blocks("README.md", Files.readString(home.resolve("README.md")));
    assertThat(blocks).isNotEmpty();
    GuideShell.run(Files.createTempDirectory(temporary, "user"), blocks, command);
  }

  private static Path clone(String name) {
    Programs.in(temporary)
        .run("git", "clone", "-q", Build.ROOT.toUri().toString(), name)
        .assertStatus(0);
    return temporary.resolve(name);
  }

  private static String maven() {
    return "mvn -B -q '-Dmaven.repo.local=" + temporary.resolve("repository") + "'";
  }

  private static String shell(Path folder, String line) {
    return programs(folder).run("sh", "-c", line).assertStatus(0).out();
  }

  private static Programs programs(Path folder) {
    return Programs.in(folder).withTimeout(LONG).withVariable("TMPDIR", temporary.toString());
  }
}
