package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.Vectors;

class VerifyCommandTest extends CommandFixture {
  @BeforeEach
  void receiveRequests() throws IOException {
    write("offline", TestCa.offline(KeyType.EC_P256).requestPem());
    write("online", TestCa.online(KeyType.EC_P256, now.minus(Duration.ofDays(10)), 2).request());
    write("plain", Vectors.file("plain.csr"));
  }

  @Test
  void okNeverStandsWithoutItsMode() {
    Run run = kegver(VERIFY + " offline online").assertStatus(0);

    assertThat(run.prose())
        .containsSubsequence(
            "offline: ok (offline)",
            "nothing shows that it is unpredictable",
            "online: ok (online)",
            "fresh randomness");
    assertThat(run.err()).isEqualToIgnoringNewLines("2 files: 2 ok, 0 rejected, 0 unreadable");
  }

  @ParameterizedTest
  @CsvSource({"offline, 0", "plain offline, 1", "offline plain, 1", "missing plain offline, 2"})
  void theWorstFileDecidesTheStatusAndAllAreReported(String files, int status) {
    Run run = kegver(VERIFY + " --json " + files).assertStatus(status);

    assertThat(run.column("file")).containsExactly(files.split(" "));
    assertThat(run.column("reason")).allMatch(reason -> reason.matches("[A-Z].*\\."));
  }

  @Test
  void aMissingFileIsNamedAndCounted() {
    Run run = kegver(VERIFY + " missing plain offline").assertStatus(2);

    assertThat(run.out()).contains("plain: no-transcript", "offline: ok");
    assertThat(run.err()).contains("missing: cannot be read", "1 ok, 1 rejected, 1 unreadable");
  }

  @Test
  void manyFilesKeepTheirOrderThoughSomeAreSlow() throws IOException {
    List<String> names = IntStream.range(0, 120).mapToObj(i -> "r" + (i * 37 % 120)).toList();
    for (String name : names) {
      write(name, name.endsWith("0") ? TestCa.offline(KeyType.RSA_2048).request() : new byte[0]);
    }

    Run run = kegver(VERIFY + " --json " + String.join(" ", names)).assertStatus(1);

    assertThat(run.column("file")).isEqualTo(names);
    assertThat(run.column("verdict"))
        .isEqualTo(names.stream().map(n -> n.endsWith("0") ? "ok" : "malformed-request").toList());
    assertThat(run.err()).isEmpty();
  }

  @Test
  void aFolderGivesAllBelowItSortedAndWithoutHiddenFiles() throws IOException {
    for (String name : List.of("in/c", "in/a", "in/b/z", "in/.hidden", "in/.git/config")) {
      write(name, bytes("offline"));
    }

    assertThat(kegver(VERIFY + " --json online in offline").assertStatus(0).column("file"))
        .map(Path::of)
        .isEqualTo(Stream.of("online", "in/a", "in/b/z", "in/c", "offline").map(Path::of).toList());
  }

  @Test
  void anEmptyFolderIsNoSuccess() throws IOException {
    Files.createDirectory(file("in"));

    kegver(VERIFY + " in").assertRefused("in: ", "has no files");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "links need a privilege")
  void linksInAFolderNeitherLoopNorVanish() throws IOException {
    Path in = Files.createDirectory(file("in"));
    Files.createSymbolicLink(in.resolve("dangling"), Path.of("nowhere"));
    Files.createSymbolicLink(in.resolve("loop"), Path.of("."));
    Files.createSymbolicLink(in.resolve("request"), file("offline"));

    Run run = kegver(VERIFY + " in").assertStatus(2);

    assertThat(run.err()).contains("in/dangling: cannot be read", "in/loop: cannot be read");
    assertThat(run.out()).startsWith("in/request: ok");
  }

  @Test
  void standardInputIsReadOnce() throws IOException {
    input = bytes("offline");

    assertThat(kegver(VERIFY + " -").assertStatus(0).out()).startsWith("-: ok");
    Run twice = kegver(VERIFY + " --json - -").assertStatus(2);
    assertThat(twice.column("verdict")).containsExactly("ok", "malformed-request");
    assertThat(twice.err()).contains("only once");
  }

  @Test
  void jsonHoldsTheWholeReport() {
    JsonNode report = kegver(VERIFY + " --json online").assertStatus(0).objects().get(0);

    assertThat(report.get("mode").textValue()).isEqualTo("online");
    assertThat(report.get("keyType").textValue()).isEqualTo("ec-p256");
    assertThat(report.get("attempt").intValue()).isEqualTo(2);
    assertThat(report.at("/names/0").textValue()).isEqualTo("DNS:" + TestCa.NAME);
    assertThat(report.get("checks").findValuesAsText("outcome"))
        .containsOnly("passed", "not-applicable");
    assertThat(kegver(VERIFY + " --json plain").objects().get(0).get("mode").isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "2026-12-20T12:00:00Z, 2026-12-20T12:00:00Z",
    "2026-12-20T12:00:00.999Z, 2026-12-20T12:00:00Z",
    "2026-12-20T13:30+01:30, 2026-12-20T12:00:00Z",
    "2026-12-20 07:00:00-05:00, 2026-12-20T12:00:00Z",
    "20261220120000Z, 2026-12-20T12:00:00Z",
    "2026-12-20, 2026-12-20T00:00:00Z"
  })
  void timesAreReadInTheirUsualForms(String given, String meant) {
    assertThat(kegver(VERIFY + " --json offline --at", given).assertStatus(0).field("verifiedAt"))
        .isEqualTo(meant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-12-20T12:00:00", "01/02/2026", "2026-02-30", "20261320120000Z", ""})
  void noZoneOrDateIsGuessed(String given) {
    kegver(VERIFY + " offline --at", given).assertRefused("--at", "such as 2026-");
  }

  @ParameterizedTest
  @CsvSource({
    "--require-ticket offline, ticket-required",
    "--require-ticket online, ok",
    "--max-ticket-days 9 online, ticket-not-current",
    "--max-ticket-days 10 online, ok",
    "--at 2027-02-01 online, ticket-not-current",
    "--at 2025-12-31 offline, parameters-not-valid",
    "--max-attempt 1 online, too-many-attempts",
    "--max-attempt 2 online, ok",
    "--max-attempt 2 offline, too-many-attempts",
    "--key-type rsa-3072 offline, key-not-allowed",
    "--key-type rsa-3072 --key-type ec-p256 offline, ok"
  })
  void optionsSetThePolicy(String options, String verdict) {
    Run run = kegver(VERIFY + " --json " + options).assertStatus(verdict.equals("ok") ? 0 : 1);

    assertThat(run.field("verdict")).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "verify offline, --params is missing",
    "verify --params missing.pem offline, missing.pem: cannot be read",
    VERIFY + " --max-attempt 0 offline, at least 1",
    VERIFY + " --max-ticket-days -1 offline, negative"
  })
  void aBadOptionStopsBeforeAnyVerdict(String line, String message) {
    kegver(line).assertRefused(message);
  }

  @Test
  void takesOldAndNewParameters() throws IOException {
    write("new.pem", Vectors.file("params.pem"));
    write("new", Vectors.file("ec-p256.csr"));

    assertThat(kegver(VERIFY + " --json offline new").column("verdict"))
        .containsExactly("ok", "unknown-parameters");
    kegver(VERIFY + " --params new.pem offline new").assertStatus(0);
  }

  @Test
  void progressOnATerminalStaysOutOfTheJson() {
    terminal = true;

    Run run = kegver(VERIFY + " --json offline online").assertStatus(0);

    assertThat(run.err()).contains("\rVerified 1 of 2").endsWith(" \r");
    assertThat(run.objects()).hasSize(2);
  }

  @Test
  void aTrapdoorChangesNoReportAndMustFitTheParameters() throws IOException {
    write("rsa", TestCa.offline(KeyType.RSA_2048).request());
    write("trapdoor.pem", TestCa.sample("trapdoor.pem"));
    write("other.pem", Vectors.file("params.pem"));

    assertThat(kegver(VERIFY + " --json --trapdoor trapdoor.pem rsa plain").assertStatus(1).out())
        .isEqualTo(kegver(VERIFY + " --json rsa plain").out())
        .contains("\"verdict\":\"ok\"");
    assertThat(
            kegver("verify --params other.pem --trapdoor trapdoor.pem rsa").assertStatus(2).err())
        .contains("trapdoor.pem", "other parameters");
  }
}
