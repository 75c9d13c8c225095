package org.kegver.ca.sibling.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.kegver.InputException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;

/** The files of a configuration, each with its metadata from just before it was read. */
final class ConfigSources {
  private final Map<Path, List<?>> stamps = new HashMap<>();

  void note(Path path) {
    stamps.putIfAbsent(path, stamp(path));
  }

  /** A file itself, or the files in a folder whose names do not begin with a dot. */
  List<Path> expand(Path path) {
    note(path);
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try {
      List<Path> files = BoundedReads.list(path);
      if (files.isEmpty()) {
        throw new InputException(path + ": the folder has no files");
      }
      files.forEach(this::note);
      return files;
    } catch (IOException e) {
      throw FileErrors.cannotRead(path, e);
    }
  }

  boolean haveChanged() {
    return stamps.entrySet().stream()
        .anyMatch(noted -> !stamp(noted.getKey()).equals(noted.getValue()));
  }

  /** Includes ctime, which also changes on a chmod, or on a copy that keeps the old mtime. */
  private static List<?> stamp(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (file.isDirectory()) {
        return BoundedReads.list(path);
      }
      boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
      Object changed = unix ? Files.getAttribute(path, "unix:ctime") : null;
      return Arrays.asList(file.fileKey(), file.size(), file.lastModifiedTime(), changed);
    } catch (IOException e) {
      return List.of(FileErrors.cause(e));
    }
  }
}
