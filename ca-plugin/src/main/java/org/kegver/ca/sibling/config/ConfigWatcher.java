package org.kegver.ca.sibling.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;

/** Reloads a configuration on change. It never falls back on an old one, which may be laxer. */
public final class ConfigWatcher {
  /**
   * A failure can end without any file changing, so a failed read is tried again. It waits this
   * long, since reading large blocklists for every request would stall the CA.
   */
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** The configuration's files, each with its metadata from just before it was read. */
  private final Map<Path, List<?>> stamps = new HashMap<>();

  private final Path file;
  private @Nullable GateConfig config;
  private @Nullable String failure;
  private long readAt;

  public ConfigWatcher(Path file) {
    this.file = file;
  }

  /**
   * The configuration as its files stand now.
   *
   * @throws InputException if any of them is missing or broken
   */
  public synchronized GateConfig current() {
    boolean unread =
        config == null && (failure == null || System.nanoTime() - readAt > RETRY_NANOS);
    if (unread || haveChanged()) {
      config = null;
      failure = null;
      stamps.clear();
      try {
        config = ConfigReader.read(file, this);
      } catch (InputException e) {
        failure = e.getMessage();
      }
      readAt = System.nanoTime();
    }
    if (config == null) {
      throw new InputException(Objects.requireNonNull(failure));
    }
    return config;
  }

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

  private boolean haveChanged() {
    return stamps.entrySet().stream()
        .anyMatch(noted -> !stamp(noted.getKey()).equals(noted.getValue()));
  }

  /** Includes ctime, which also changes on a chmod, or on a copy that keeps the old mtime. */
  private static List<?> stamp(Path path) {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      if (found.isDirectory()) {
        return BoundedReads.list(path);
      }
      boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
      Object changed = unix ? Files.getAttribute(path, "unix:ctime") : null;
      return Arrays.asList(found.fileKey(), found.size(), found.lastModifiedTime(), changed);
    } catch (IOException e) {
      return List.of(FileErrors.cause(e));
    }
  }
}
