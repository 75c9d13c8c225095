package org.kegver.sibling.io;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.kegver.Parameters;
import org.kegver.Prover;

/**
 * Caches the fingerprints of parameters whose setup proof has passed. Anyone who can write to the
 * cache can switch that check off, so a folder that others can access is ignored.
 *
 * @param variables gives an environment variable, if it is set
 */
public record CheckedParameters(Function<String, Optional<String>> variables) {
  /** As {@link Prover#of}. It runs {@code beforeCheck} if the slow check is needed. */
  public Prover prover(Parameters parameters, Runnable beforeCheck) {
    if (isRemembered(parameters)) {
      return withoutCheck(parameters);
    }
    beforeCheck.run();
    Prover prover = Prover.of(parameters);
    try {
      DurableFiles.createPrivateFolder(folder());
      OwnerOnly.createFile(folder().resolve(parameters.fingerprint()));
    } catch (IOException | InvalidPathException noCache) {
      // The next run checks again, which costs only time.
    }
    return prover;
  }

  /** Uses reflection: the method is not public, so that API users cannot skip the setup proof. */
  private static Prover withoutCheck(Parameters parameters) {
    try {
      Method ofChecked = Prover.class.getDeclaredMethod("ofChecked", Parameters.class);
      ofChecked.setAccessible(true);
      return (Prover) ofChecked.invoke(null, parameters);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private boolean isRemembered(Parameters parameters) {
    try {
      Path folder = folder().toRealPath();
      return Files.exists(folder.resolve(parameters.fingerprint())) && isOursAlone(folder);
    } catch (IOException | InvalidPathException noCache) {
      return false;
    }
  }

  /** Java cannot name the current user reliably, so this compares with a new file's owner. */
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
        Path.of(variables.apply("HOME").orElseGet(() -> System.getProperty("user.home", "")));
    Path cache =
        variables
            .apply("XDG_CACHE_HOME")
            .or(() -> variables.apply("LOCALAPPDATA"))
            .map(Path::of)
            .filter(Path::isAbsolute)
            .orElseGet(() -> home.resolve(".cache"));
    if (!cache.isAbsolute()) {
      throw new IOException("there is no home folder");
    }
    return cache.resolve("kegver").resolve("checked-parameters");
  }
}
