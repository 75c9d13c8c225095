package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.UserCommand;
import org.kegver.sibling.io.DurableFiles;

/**
 * The user's command that makes a server read the new files. A file in the version says that it is
 * owed; that is written before the switch, so no kill can lose it. The command is never stored.
 */
record ReloadHook(Shell shell, CertificateFolder folder, String command) {
  private static final String OWED = "reload-owed";

  void owe() throws IOException {
    DurableFiles.replace(folder.pending().resolve(OWED), new byte[0], DurableFiles.Access.DEFAULT);
  }

  /** Whether nothing is owed any more. A failure has been reported. */
  boolean runIfOwed() throws IOException {
    Path owed = folder.current().resolve(OWED);
    if (!Files.exists(owed)) {
      return true;
    }
    Optional<UserCommand.Failure> failure =
        UserCommand.run(
            command,
            shell.resolve(Path.of("")),
            Map.of("KEGVER_DIR", folder.path().toAbsolutePath().toString()));
    if (failure.isEmpty()) {
      Files.delete(owed);
      return true;
    }
    shell.error(
        "the new certificate is in place, but --reload %s; the next run tries it again"
            .formatted(failure.orElseThrow().what()));
    failure.orElseThrow().showOutput(shell);
    return false;
  }
}
