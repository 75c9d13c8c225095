package org.kegver.cli.internal.enroll;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.internal.Text;
import org.kegver.internal.io.DurableFiles;

/**
 * The user's command that makes a server read the new files. A file in the version says that it is
 * owed; that is written before the switch, so no kill can lose it. The command is never stored.
 */
record ReloadHook(Shell shell, CertificateFolder folder, String command) {
  private static final String OWED = "reload-owed";
  private static final int MAX_MINUTES = 5;
  private static final int MAX_OUTPUT = 8 << 10;

  void owe() throws IOException {
    DurableFiles.replace(folder.pending().resolve(OWED), new byte[0], DurableFiles.Access.DEFAULT);
  }

  /** Whether nothing is owed any more. A failure has been reported. */
  boolean runIfOwed() throws IOException {
    Path owed = folder.current().resolve(OWED);
    if (!Files.exists(owed)) {
      return true;
    }
    // A pipe would stay open for as long as any daemon that the command starts.
    Path output = Files.createTempFile("kegver-reload", ".txt");
    try {
      Optional<String> failure = run(output);
      if (failure.isEmpty()) {
        Files.delete(owed);
        return true;
      }
      shell.error(
          "the new certificate is in place, but --reload %s; the next run tries it again"
              .formatted(failure.orElseThrow()));
      try (InputStream in = Files.newInputStream(output)) {
        new String(in.readNBytes(MAX_OUTPUT), UTF_8)
            .lines()
            .forEach(line -> shell.err().println("  " + Text.printable(line)));
      }
      return false;
    } finally {
      Files.deleteIfExists(output);
    }
  }

  private Optional<String> run(Path output) throws IOException {
    boolean windows = System.getProperty("os.name", "").startsWith("Windows");
    ProcessBuilder builder =
        new ProcessBuilder(
                windows ? List.of("cmd", "/c", command) : List.of("/bin/sh", "-c", command))
            .directory(shell.resolve(Path.of("")).toAbsolutePath().toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("KEGVER_DIR", folder.path().toAbsolutePath().toString());
    Process process = builder.start();
    process.getOutputStream().close();
    try {
      if (process.waitFor(MAX_MINUTES, TimeUnit.MINUTES)) {
        return Optional.of(process.exitValue())
            .filter(status -> status != 0)
            .map(status -> "ended with status " + status);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    return Optional.of("did not end within " + MAX_MINUTES + " minutes, and was killed");
  }
}
