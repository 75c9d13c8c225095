package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Parameters;
import org.kegver.tests.Programs.Result;

/** A whole joint setup between two processes. */
@Tag("slow")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "pastes commands into a POSIX shell")
class JointSetupDemoTest {
  @TempDir private Path folder;

  @Test
  void leavesWitnessedParametersAndAKeyThatVerifiesUnderThem() throws IOException {
    // The search's length is luck, and this allows for its limit on candidates.
    Programs programs = Programs.in(folder).withTimeout(Duration.ofMinutes(15));

    Result demo = programs.kegver(words("shared demo --joint-setup --out joint")).assertStatus(0);

    assertThat(demo.err())
        .containsSubsequence("beginning run 1 with witness", "Tried ", "Proving", "Signing")
        .doesNotContain("with ca", "\r");
    assertThat(demo.out())
        .containsSubsequence("Made 2048-bit parameters", "request.pem: ok", "CN=witness");
    Path joint = folder.resolve("joint");
    for (String file : List.of("params.pem", "ca-statement.pem", "witness-statement.pem")) {
      assertThat(joint.resolve(file))
          .hasSameBinaryContentAs(joint.resolve("witness/results/" + file));
    }
    assertThat(Files.getPosixFilePermissions(joint.resolve("ticket-key.pem")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(joint.resolve("witness/results/ticket-key.pem")).doesNotExist();

    JsonNode report = new ObjectMapper().readTree(joint.resolve("witness/report.json").toFile());
    PromisedJson.assertShape("shared setup", List.of(report));
    assertThat(report.get("role").asText()).isEqualTo("witness");
    assertThat(report.get("fingerprint").asText())
        .isEqualTo(Parameters.read(Files.readAllBytes(joint.resolve("params.pem"))).fingerprint());

    programs
        .kegver(
            words("verify --params joint/params.pem --witness joint/witness.crt joint/request.pem"))
        .assertStatus(0);
    List<String> suggested =
        demo.out().lines().dropWhile(line -> !line.endsWith("To try next:")).skip(1).toList();
    assertThat(suggested).hasSize(2);
    suggested.forEach(line -> programs.run("sh", "-c", line).assertStatus(0));
  }
}
