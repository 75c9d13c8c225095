package org.kegver.cli.internal.key;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.internal.proof.TrustedSetups;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.OwnerOnly;

/**
 * Remembers, in the user's cache, the fingerprints whose setup proof has passed. Whoever can write
 * there can switch that check off, so a folder that is not the user's alone is ignored.
 */
record CheckedParameters(Shell shell) {
  Prover prover(Parameters parameters) {
    if (isRemembered(parameters)) {
      TrustedSetups.add(Bytes.fromHex(parameters.fingerprint()));
      return Prover.of(parameters);
    }
    Prover prover;
    try (ProgressLine progress = shell.progress()) {
      progress.show("Checking the CA's parameters, once");
      prover = Prover.of(parameters);
    }
    try {
      DurableFiles.createPrivateFolder(folder());
      OwnerOnly.createFile(folder().resolve(parameters.fingerprint()));
    } catch (IOException | InvalidPathException noCache) {
      // The next run checks again, which costs only time.
    }
    return prover;
  }

  private boolean isRemembered(Parameters parameters) {
    try {
      Path folder = folder().toRealPath();
      return Files.exists(folder.resolve(parameters.fingerprint())) && isOursAlone(folder);
    } catch (IOException | InvalidPathException noCache) {
      return false;
    }
  }

  /** Java cannot name the current user reliably, but a new file belongs to them. */
  private static boolean isOursAlone(Path folder) throws IOException {
    Path ours = Files.createTempFile(folder, ".owner", null);
    try {
      return Files.getOwner(folder).equals(Files.getOwner(ours))
          && (!OwnerOnly.hasPosixModes(folder) || OwnerOnly.hasPrivateMode(folder));
    } finally {
      Files.delete(ours);
    }
  }

  private Path folder() throws IOException {
    Path home =
        Path.of(shell.variable("HOME").orElseGet(() -> System.getProperty("user.home", "")));
    Path cache =
        shell
            .variable("XDG_CACHE_HOME")
            .or(() -> shell.variable("LOCALAPPDATA"))
            .map(Path::of)
            .filter(Path::isAbsolute)
            .orElseGet(() -> home.resolve(".cache"));
    if (!cache.isAbsolute()) {
      throw new IOException("there is no home folder");
    }
    return cache.resolve("kegver").resolve("checked-parameters");
  }
}
