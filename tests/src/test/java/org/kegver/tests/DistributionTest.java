package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.tests.Programs.Result;

/** The archive, unpacked and used as someone who downloaded it would. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "runs the POSIX script")
@Tag("slow")
class DistributionTest {
  private static final String TOP = "kegver-" + Build.VERSION;

  // One temporary folder for all: JUnit warns of every link that leaves one.
  @TempDir private static Path temporary;
  private static Path home;
  private static Path kegver;

  private Path folder;
  private Programs programs;

  @BeforeAll
  static void unpack() throws IOException {
    Path target = Files.createDirectory(temporary.resolve("path with  spaces"));
    Programs.in(target).run("tar", "-xzf", Build.archive("tar.gz").toString()).assertStatus(0);
    home = target.resolve(TOP).toRealPath();
    kegver = home.resolve("bin/kegver");
  }

  @BeforeEach
  void startElsewhere() throws IOException {
    folder = Files.createTempDirectory(temporary, "elsewhere");
    programs = Programs.in(folder);
  }

  @Test
  void runsFromAnotherFolder() {
    assertPrintsOnlyTheVersion(programs.run(kegver, "--version"));
  }

  @Test
  void runsThroughAChainOfRelativeAndAbsoluteLinks() throws IOException {
    Path deep = Files.createDirectories(folder.resolve("opt/my tools/bin"));
    Files.createSymbolicLink(deep.resolveSibling("absolute"), kegver);
    Files.createSymbolicLink(deep.resolve("relative"), Path.of("../absolute"));
    // Behind a linked folder, ".." is not what the text of the path suggests.
    Path shortcut = Files.createSymbolicLink(folder.resolve("shortcut"), deep);

    assertPrintsOnlyTheVersion(programs.run(shortcut.resolve("relative"), "--version"));
    assertPrintsOnlyTheVersion(programs.run("sh", "shortcut/relative", "--version"));
  }

  @Test
  void runsThroughALinkToItsFolder() throws IOException {
    Path bin = Files.createSymbolicLink(folder.resolve("bin"), home.resolve("bin"));

    assertPrintsOnlyTheVersion(programs.run(bin.resolve("kegver"), "--version"));
  }

  @ParameterizedTest
  @CsvSource({"TZ, UTC", "LC_ALL, C", "LANG, POSIX", "LANG, xx_XX.UTF-8", "LC_TIME, xx_XX.UTF-8"})
  void argumentsArriveIntactWithoutAUsableLocale(String variable, String value) {
    // The command quotes an argument that it does not know.
    Result result =
        programs.withBareEnvironment().withVariable(variable, value).run(kegver, "CN=Zoë  *");

    assertThat(result.assertStatus(2).err()).contains("CN=Zoë  *");
  }

  @Test
  void javaOptionsAreHonouredAndTheJvmStaysOffStandardOutput() {
    Result result =
        programs
            .withVariable("JAVA_OPTS", "-Xmx128m -XX:+PrintCommandLineFlags")
            .run(kegver, "--version");

    assertThat(result.assertStatus(0).out()).doesNotContain("MaxHeapSize");
    assertThat(result.err()).contains("MaxHeapSize=134217728");
  }

  @Test
  void aShortCommandIsTunedSilentlyUnlessTheUserTunesJava() {
    Programs untuned = programs.withVariable("JAVA_OPTS", "");
    Programs showing = untuned.withVariable("JAVA_TOOL_OPTIONS", "-XX:+PrintCommandLineFlags");
    String tuning = "-XX:-C1ProfileCalls";

    assertPrintsOnlyTheVersion(untuned.run(kegver, "--version"));
    assertThat(showing.run(kegver, "verify", "--help").err()).contains(tuning);
    assertThat(showing.run(kegver, "audit", "--help").err()).doesNotContain(tuning);
    assertThat(showing.withVariable("JAVA_OPTS", "-Xmx128m").run(kegver, "--version").err())
        .doesNotContain(tuning);
  }

  @Test
  void theTuningOfSharedGenerationNeitherStopsJavaNorHidesItsErrors() {
    Programs plain = programs.withVariable("JAVA_OPTS", "");
    plain
        .withVariable("JAVA_TOOL_OPTIONS", "-Xmx128m")
        .run(kegver, "shared", "keygen", "--help")
        .assertStatus(0);

    Result result =
        plain.withVariable("JAVA_TOOL_OPTIONS", "-Xmx1k").run(kegver, "shared", "keygen", "--help");
    assertThat(result.assertStatus(1).err()).contains("Too small maximum heap");
  }

  @Test
  void jvmWarningsGoToStandardError() {
    String contradictory = "-XX:+UseSerialGC -Xmx64m -Xmn128m";
    Result result = programs.withVariable("JAVA_OPTS", contradictory).run(kegver, "--version");

    assertThat(result.assertStatus(0).out()).doesNotContain("warning");
    assertThat(result.err()).contains("warning");
  }

  @Test
  void nativeCodeIsUnpackedOnlyIntoAFolderOfItsOwnAndElseNotAtAll() throws IOException {
    Path temp = Files.createDirectory(folder.resolve("temp"));

    assertPrintsOnlyTheVersion(
        programs.withVariable("JAVA_OPTS", "-Djava.io.tmpdir=temp").run(kegver, "--version"));
    assertThat(temp).isEmptyDirectory();
    assertThat(folder.resolve(".cache")).doesNotExist();

    Files.createFile(folder.resolve("file"));
    Result result =
        programs.withVariable("JAVA_OPTS", "-Djava.io.tmpdir=file").run(kegver, "--version");
    assertThat(result.assertStatus(0).out()).contains("pure Java");
  }

  @Test
  void pureJavaCanBeChosen() {
    Result result =
        programs.withVariable("JAVA_OPTS", "-Dkegver.arithmetic=java").run(kegver, "--version");

    assertThat(result.assertStatus(0).out()).contains("arithmetic: pure Java");
  }

  @Test
  void warmUpMakesAClassArchiveThatIsUsedAndIsIgnoredOnceMoved() throws IOException {
    programs.run("tar", "-xzf", Build.archive("tar.gz").toString()).assertStatus(0);
    Path command = folder.resolve(TOP).resolve("bin/kegver");

    programs.run(command, "warm-up").assertStatus(0);

    assertThat(
            programs.withVariable("JAVA_OPTS", "-Xlog:class+load").run(command, "--version").out())
        .contains("org.kegver.cli.internal.KegverMain source: shared objects file")
        .doesNotContainPattern("picocli\\S* source: file:");
    Path moved = Files.move(folder.resolve(TOP), folder.resolve("moved"));
    assertPrintsOnlyTheVersion(programs.run(moved.resolve("bin/kegver"), "--version"));
  }

  @Test
  void aWrongJavaHomeIsNamed() {
    Result result = programs.withVariable("JAVA_HOME", folder.toString()).run(kegver, "--version");

    assertThat(result.assertStatus(2).err()).contains("JAVA_HOME", folder.toString());
    assertThat(result.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1.8.0_402", "11.0.22", "16"})
  void anOldJavaIsNamed(String version) throws IOException {
    Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"" + version + "\"' >&2\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));

    Result result = programs.withVariable("JAVA_HOME", folder.toString()).run(kegver, "--version");

    assertThat(result.assertStatus(2).err()).contains("Java " + version, "17 or later");
  }

  @Test
  void theBatchFileHasWindowsLineEndsAndStartsTheSameClass() throws IOException {
    assertThat(Files.readString(home.resolve("bin/kegver.bat"), UTF_8))
        .contains("\r\n", "org.kegver.cli.internal.KegverMain", "%*", "JAVA_HOME", "%JAVA_OPTS%")
        .doesNotContainPattern("(?<!\r)\n");
  }

  @Test
  void bashAcceptsTheCompletion() {
    String script = home.resolve("completion/kegver.bash").toString();

    programs.run("bash", "-n", script).assertStatus(0);
    programs.run("bash", "-c", ". \"$0\" && complete -p kegver", script).assertStatus(0);
  }

  @Test
  void holdsTheDocumentsAndNoTestLibrary() {
    assertThat(home.resolve("LICENSE")).isNotEmptyFile();
    assertThat(home.resolve("README.md")).isNotEmptyFile();
    assertThat(home.resolve("docs")).isNotEmptyDirectory();
    assertThat(home.resolve("lib")).isDirectoryNotContaining("glob:**/{junit*,jqwik*,*-tests}.jar");
  }

  @Test
  void theZipHoldsTheSameFiles() throws IOException {
    try (ZipFile zip = new ZipFile(Build.archive("zip").toFile());
        Stream<Path> files = Files.walk(home)) {
      List<String> unpacked =
          files.filter(Files::isRegularFile).map(f -> TOP + "/" + home.relativize(f)).toList();

      assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
          .containsExactlyInAnyOrderElementsOf(unpacked);
    }
  }

  private static void assertPrintsOnlyTheVersion(Result result) {
    assertThat(result.assertStatus(0).out()).contains(Build.VERSION);
    assertThat(result.err()).isEmpty();
  }
}
