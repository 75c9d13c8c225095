package org.kegver.cli.internal.shell;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.DurableFiles.Access;
import org.kegver.sibling.io.FileErrors;

/** A new file that a command will write, or standard output. No file is ever overwritten. */
public record Output(Shell shell, Path name, Access access) {
  public static Output secret(Shell shell, Path name) {
    return new Output(shell, name, Access.OWNER);
  }

  public static Output open(Shell shell, Path name) {
    return new Output(shell, name, Access.DEFAULT);
  }

  /** Fails before any work is done unless all are new, distinct and can be written. */
  public static void requireNew(Output... outputs) {
    requireWritable(outputs);
    Arrays.stream(outputs).forEach(Output::requireAbsent);
  }

  /** As {@link #requireNew}, but the files may exist. */
  public static void requireWritable(Output... outputs) {
    Set<Path> seen = new HashSet<>();
    for (Output output : outputs) {
      if (!seen.add(output.probe())) {
        throw new InputException(output.name + " is given for two outputs; each needs its own");
      }
    }
  }

  /** Where to tell the user what was done: standard output, unless a file goes there. */
  public static PrintWriter messages(Shell shell, Output... outputs) {
    return Arrays.stream(outputs).anyMatch(Output::isStream) ? shell.err() : shell.out();
  }

  public boolean isStream() {
    return Shell.isStream(name);
  }

  public boolean exists() {
    return !isStream() && Files.exists(shell.resolve(name), LinkOption.NOFOLLOW_LINKS);
  }

  public void requireAbsent() {
    if (exists()) {
      throw new InputException(
          name + " already exists, and is never overwritten; move it, or choose another name");
    }
  }

  public void write(String text) {
    if (isStream()) {
      shell.out().print(text);
      shell.requireOutputWritten();
      return;
    }
    writeFile(text.getBytes(StandardCharsets.UTF_8));
  }

  /** The name must be that of a file, since standard output takes only text. */
  public void writeFile(byte[] content) {
    try {
      DurableFiles.create(shell.resolve(name), content, access);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(name, e);
    }
  }

  /** The name, for a message. */
  @Override
  public String toString() {
    return isStream() ? "standard output" : Text.printable(name.toString());
  }

  /** Checks that the file could be created, and returns its path with links resolved. */
  private Path probe() {
    if (isStream()) {
      return name;
    }
    Path file = shell.resolve(name);
    try {
      DurableFiles.probe(file, access);
      try {
        Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      } catch (NoSuchFileException expected) {
        // Any other error means that the system refuses the name itself.
      }
      return DurableFiles.folderOf(file).toRealPath().resolve(String.valueOf(file.getFileName()));
    } catch (IOException e) {
      throw FileErrors.cannotWrite(name, e);
    }
  }
}
