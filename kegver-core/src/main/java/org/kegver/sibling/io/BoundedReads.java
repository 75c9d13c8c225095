package org.kegver.sibling.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.UserFile;

/** Reads at most one byte beyond the file size limit, so that a parser can refuse a long file. */
public final class BoundedReads {
  /** Parses a file's content. */
  public interface Reader<T> {
    T read(byte[] content) throws FormatException;
  }

  /** Reads the files that a user has named. Every error names the file. */
  public interface Source {
    <T> T read(Path file, Reader<T> reader);
  }

  private BoundedReads() {}

  public static byte[] read(InputStream in) throws IOException {
    return in.readNBytes(UserFile.MAX_BYTES + 1);
  }

  public static byte[] read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "it is a folder");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in);
    }
  }

  /** What the reader makes of the file. Every error is an {@link InputException} that names it. */
  public static <T> T read(Path file, Reader<T> reader) {
    try {
      return reader.read(read(file));
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    } catch (FormatException | InputException e) {
      throw new InputException(file + ": " + e.getMessage());
    }
  }

  /** The entries of a folder, sorted by name, without those whose names begin with a dot. */
  public static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
