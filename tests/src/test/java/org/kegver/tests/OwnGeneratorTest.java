package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.sibling.base.Text;

@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class OwnGeneratorTest {
  @Test
  void checkGeneratorDrivesAnotherProcessAndPassesIt(@TempDir Path folder) {
    String kegver = Text.shellWord(Build.command().toString());

    Programs.Result result =
        Programs.in(folder)
            .kegver(
                Programs.words(
                    "check-generator --out check --keys 2 --json --ask",
                    kegver
                        + " ticket ask --params params.pem --key-type ec-p256 --san a.example"
                        + " --state key.state --out ask.pem",
                    "--request",
                    kegver
                        + " request --params params.pem --state key.state --ticket ticket.pem"
                        + " --key-out key.pem --out request.pem"))
            .assertStatus(0);

    assertThat(result.column("status")).containsExactly("ok", "ok");
    assertThat(result.column("keyHash")).doesNotHaveDuplicates();
    assertThat(folder.resolve("check").toFile().list()).containsExactlyInAnyOrder("1", "2");
  }
}
