package org.kegver.sibling.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.kegver.InputException;

/** Describes I/O errors for the user, since their own messages are often only a path. */
public final class FileErrors {
  private FileErrors() {}

  public static InputException cannotRead(Path file, IOException e) {
    return new InputException(file + ": cannot be read: " + cause(e));
  }

  public static InputException cannotWrite(Path file, IOException e) {
    return new InputException(file + ": cannot be written: " + cause(e));
  }

  public static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "it already exists";
    }
    if (e instanceof NotDirectoryException) {
      return "not a folder";
    }
    String reason = e instanceof FileSystemException known ? known.getReason() : e.getMessage();
    return Objects.requireNonNullElse(reason, e.getClass().getSimpleName())
        .toLowerCase(Locale.ROOT);
  }
}
