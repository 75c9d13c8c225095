package org.kegver.cli.internal.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;

/** Lets {@code --params} name a folder of parameter sets, which may hold other files too. */
public final class ParameterFiles {
  private ParameterFiles() {}

  /** The file itself, or the files of parameters directly in the folder. */
  static List<Path> expand(Shell shell, Path given) {
    if (!isFolder(shell, given)) {
      return List.of(given);
    }
    List<Path> found = new ArrayList<>();
    try {
      for (Path file : BoundedReads.list(shell.resolve(given))) {
        if (holds(file, FileKind.PARAMETERS)) {
          found.add(given.resolve(file.getFileName()));
        }
      }
    } catch (IOException e) {
      throw FileErrors.cannotRead(given, e);
    }
    if (found.isEmpty()) {
      throw new InputException(given + ": the folder holds no parameters");
    }
    return found;
  }

  /** The file itself, or the folder's newest set that is valid now. */
  public static Path current(Shell shell, Path given) {
    Instant now = shell.clock().instant();
    return choose(
        shell,
        given,
        "is valid now",
        set -> !now.isBefore(set.notBefore()) && !now.isAfter(set.notAfter()));
  }

  /** The file itself, or the folder's newest set that fits, as the clause describes it. */
  public static Path choose(Shell shell, Path given, String clause, Predicate<Parameters> fits) {
    if (!isFolder(shell, given)) {
      return given;
    }
    return expand(shell, given).stream()
        .map(file -> Map.entry(file, shell.read(file, Parameters::read)))
        .filter(set -> fits.test(set.getValue()))
        .max(Comparator.comparing(set -> set.getValue().notBefore()))
        .orElseThrow(
            () -> new InputException(given + ": no set of parameters in the folder " + clause))
        .getKey();
  }

  private static boolean isFolder(Shell shell, Path given) {
    return !Shell.isStream(given) && Files.isDirectory(shell.resolve(given));
  }

  /** Whether this is an ordinary file with an item of the kind. */
  static boolean holds(Path file, FileKind kind) {
    try {
      return Files.isRegularFile(file)
          && UserFile.read(BoundedReads.read(file)).kinds().contains(kind);
    } catch (IOException | FormatException anotherFile) {
      return false;
    }
  }
}
