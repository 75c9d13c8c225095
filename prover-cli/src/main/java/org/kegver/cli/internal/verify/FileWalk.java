package org.kegver.cli.internal.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;

/** Turns files and folders into files, in a fixed order. */
public final class FileWalk {
  /** A file to read, or a folder with the reason why it gave none. */
  public record Entry(Path path, Optional<String> problem) {
    /** The path, unless the walk has already found that it cannot be read. */
    public Path readable() throws IOException {
      if (problem.isPresent()) {
        throw new IOException(problem.orElseThrow());
      }
      return path;
    }
  }

  private FileWalk() {}

  /** Keeps the arguments' order. A folder expands to its non-hidden files, sorted by name. */
  public static List<Entry> expand(Shell shell, List<Path> arguments) {
    List<Entry> entries = new ArrayList<>();
    for (Path argument : arguments) {
      int before = entries.size();
      if (Shell.isStream(argument)
          && entries.stream().anyMatch(entry -> Shell.isStream(entry.path()))) {
        // Refuse a second "-" here, since files are read in parallel and the two would race.
        entries.add(new Entry(argument, Optional.of("standard input can be read only once")));
      } else if (Shell.isStream(argument) || !Files.isDirectory(shell.resolve(argument))) {
        entries.add(new Entry(argument, Optional.empty()));
      } else {
        descend(shell, argument, entries);
      }
      if (entries.size() == before) {
        entries.add(new Entry(argument, Optional.of("the folder has no files")));
      }
    }
    return List.copyOf(entries);
  }

  private static void descend(Shell shell, Path folder, List<Entry> entries) {
    List<Path> children;
    try {
      children = BoundedReads.list(shell.resolve(folder));
    } catch (IOException e) {
      entries.add(new Entry(folder, Optional.of(FileErrors.cause(e))));
      return;
    }
    for (Path file : children) {
      Path child = folder.resolve(file.getFileName());
      if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
        descend(shell, child, entries);
      } else if (Files.isRegularFile(file) || !Files.exists(file)) {
        entries.add(new Entry(child, Optional.empty()));
      } else {
        // A link to a folder could loop, and a pipe could block for ever.
        entries.add(new Entry(child, Optional.of("it is not an ordinary file or folder")));
      }
    }
  }
}
