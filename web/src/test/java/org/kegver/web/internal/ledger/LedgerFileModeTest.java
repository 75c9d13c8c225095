package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.sibling.io.OwnerOnly;
import org.kegver.web.TestService;

/** The embedded database is confidential, whatever the umask. */
class LedgerFileModeTest {
  @Test
  void aNewFileIsForItsOwnerAlone() throws IOException {
    assertThat(OwnerOnly.hasPrivateMode(TestService.shared().folder().resolve("ledger.mv.db")))
        .isTrue();
  }

  @Test
  void aFileOfTheFirstReleaseIsCorrected(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("ledger.mv.db"), "rows");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

    H2Files.restrict("jdbc:h2:file:" + folder.resolve("ledger") + ";LOCK_TIMEOUT=1");

    assertThat(OwnerOnly.hasPrivateMode(file)).isTrue();
    assertThat(file).hasContent("rows");
  }
}
