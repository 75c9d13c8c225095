package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.tests.Programs.Result;
import org.kegver.web.JointSetups;

/** The command that gives a running service the result of a joint setup. */
@Tag("slow")
class InstallParamsTest {
  @TempDir private Path folder;

  @Test
  void installsAFolderHoweverItsFilesWereSaved() throws IOException {
    JointSetups.Result set = JointSetups.valid(0, 120);
    Path files = Files.createDirectory(folder.resolve("params-2027"));
    Files.writeString(files.resolve("params.pem"), set.parameters().pem().strip());
    Files.writeString(files.resolve("ca-statement.pem"), set.ofCa(), StandardCharsets.UTF_16);
    Files.writeString(files.resolve("witness-statement.pem"), set.ofWitness());

    try (Server service = Server.start(folder.resolve("data"))) {
      Programs programs = Programs.in(folder);
      String[] command = service.asAdmin("install-params", "params-2027");
      assertThat(programs.kegver(command).assertStatus(2).err())
          .contains("ticket-key.pem", "the CA's folder");

      Files.writeString(files.resolve("ticket-key.pem"), set.ticketKey());
      Result first = programs.kegver(command).assertStatus(0);
      Result again = programs.kegver(command).assertStatus(0);

      assertThat(first.out()).contains("Installed", set.fingerprint(), "New keys use them now.");
      assertThat(again.out()).contains("already had", set.fingerprint());
      assertThat(service.out()).doesNotContain(set.ticketKey().lines().toList().get(1));
    }
  }
}
