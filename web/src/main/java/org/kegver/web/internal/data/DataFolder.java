package org.kegver.web.internal.data;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.io.OwnerOnly;

/**
 * The folder of the service's own files. Each is made for the owner alone, and no key is ever
 * changed.
 */
public record DataFolder(Path path) {
  public static DataFolder open(Path path) {
    try {
      DurableFiles.createPrivateFolder(path);
      return new DataFolder(path);
    } catch (IOException e) {
      throw new InputException(path + ": cannot be the data folder: " + FileErrors.cause(e));
    }
  }

  public Path file(String name) {
    return path.resolve(name);
  }

  public boolean has(String name) {
    return Files.exists(file(name));
  }

  /** Creates the file if it is missing. If two instances race, the first one's file is kept. */
  public void ensure(String name, Supplier<String> content) {
    if (has(name)) {
      return;
    }
    try {
      DurableFiles.create(
          file(name), content.get().getBytes(StandardCharsets.UTF_8), DurableFiles.Access.OWNER);
    } catch (FileAlreadyExistsException lostTheRace) {
      // Another instance created the file first, and the caller will read that one.
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file(name), e);
    }
  }

  /** Replaces a file that holds no secret, and keeps its mode. */
  public void replace(String name, String content) throws IOException {
    Path file = file(name).toRealPath();
    Set<PosixFilePermission> mode =
        OwnerOnly.hasPosixModes(file) ? Files.getPosixFilePermissions(file) : Set.of();
    DurableFiles.replace(file, content.getBytes(StandardCharsets.UTF_8), DurableFiles.Access.OWNER);
    if (!mode.isEmpty()) {
      Files.setPosixFilePermissions(file, mode);
    }
  }

  public <T> T read(String name, BoundedReads.Reader<T> reader) {
    return BoundedReads.read(file(name), reader);
  }

  /** The first line of a file, which is made first if it is missing. */
  public String line(String name, Supplier<String> content) {
    ensure(name, () -> content.get() + "\n");
    return read(name, bytes -> new String(bytes, StandardCharsets.UTF_8).strip());
  }
}
