package org.kegver.client.sibling;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;

/**
 * The versions in the folder of one certificate, locked against other runs.
 *
 * <p>Each key has a folder under {@code versions}. The link {@code pending} names the one being
 * made, and {@code current} the one in use. Renaming the first to the second is the one step that
 * ends an enrollment and switches every file.
 */
record FolderVersions(Path path, FolderLock lock) implements AutoCloseable {
  static final String CERTIFICATE = "cert.pem";
  static final String CHAIN = "chain.pem";
  static final String FULL_CHAIN = "fullchain.pem";
  static final String KEY_STORE = "keystore.p12";

  static final String ADDRESS = "ca.json";
  static final String CURRENT = "current";
  static final String PENDING = "pending";
  static final String VERSIONS = "versions";

  /** The empty marker file of a version that was begun by a renewal. */
  static final String RENEWAL = "renewal";

  /** An empty marker file, written before a version is published and deleted after the reload. */
  static final String RELOAD_OWED = "reload-owed";

  static final List<String> PUBLISHED =
      List.of(KeyInProgress.KEY, CERTIFICATE, CHAIN, FULL_CHAIN, KEY_STORE);

  static FolderVersions open(Path path) throws IOException {
    new FolderLinks(path).requireOurs();
    DurableFiles.createPrivateFolder(path);
    return new FolderVersions(path, FolderLock.acquire(path));
  }

  /** A link that leads nowhere counts too, so that a deleted key store is made again. */
  static boolean hasKeyStore(Path path) {
    return Files.exists(path.resolve(CURRENT).resolve(KEY_STORE))
        || Files.isSymbolicLink(path.resolve(KEY_STORE));
  }

  /** The numbers of the versions, in rising order. */
  static List<Long> versionNumbers(Path path) throws IOException {
    return list(path.resolve(VERSIONS)).stream()
        .map(version -> String.valueOf(version.getFileName()))
        .filter(name -> name.matches("[0-9]{1,18}"))
        .map(Long::valueOf)
        .sorted()
        .toList();
  }

  Path current() {
    return path.resolve(CURRENT);
  }

  Path pending() {
    return path.resolve(PENDING);
  }

  /** Whether the unfinished version, if there is one, was begun by a renewal. */
  boolean isRenewing() {
    return Files.exists(pending().resolve(RENEWAL));
  }

  /** Whether an earlier run left a pending version that can be resumed. */
  boolean isUnfinished() {
    return KeyInProgress.isBegun(pending());
  }

  /** Makes the pending version, or takes up the one that is there. */
  void begin() throws IOException {
    if (Files.isDirectory(pending())) {
      // A temporary file from a killed run may hold a secret share, so delete it.
      for (Path file : list(pending())) {
        if (String.valueOf(file.getFileName()).matches("\\.kegver-.*\\.tmp")) {
          Files.delete(file);
        }
      }
      return;
    }
    long last = versionNumbers(path).stream().reduce(0L, Math::max);
    Path version = Path.of(VERSIONS, Long.toString(last + 1));
    DurableFiles.createPrivateFolder(path.resolve(version));
    Files.deleteIfExists(pending());
    link(pending(), version);
  }

  /** Gives up the pending version. Its key stays on the disk. */
  void abandon() throws IOException {
    Files.delete(pending());
    DurableFiles.syncFolder(path);
  }

  /** Makes the pending version current, with the owners and modes of the previous one. */
  void publish() throws IOException {
    Path version = Files.readSymbolicLink(pending());
    for (Path file : list(pending())) {
      String name = String.valueOf(file.getFileName());
      // The first key store holds the private key, so it gets the key file's permissions.
      boolean likeKey = name.equals(KEY_STORE) && !Files.exists(current().resolve(name));
      FileAccess.copy(
          current().resolve(likeKey ? KeyInProgress.KEY : name), path, version.resolve(name));
    }
    FileAccess.copy(current(), path, version);
    linkFilesOf(pending());
    Files.move(pending(), current(), StandardCopyOption.ATOMIC_MOVE);
    DurableFiles.syncFolder(path);
  }

  /** Makes the links to the files in use again, if any were deleted. They hold no data. */
  void restoreLinks() throws IOException {
    linkFilesOf(current());
  }

  /** Replaces a file of the current version, keeping its permissions. Never use it for a key. */
  void replaceCurrent(String name, byte[] content) throws IOException {
    Path draft = Files.readSymbolicLink(current()).resolve("." + name + ".new");
    DurableFiles.replace(path.resolve(draft), content, DurableFiles.Access.DEFAULT);
    FileAccess.copy(current().resolve(name), path, draft);
    Files.move(path.resolve(draft), current().resolve(name), StandardCopyOption.ATOMIC_MOVE);
    DurableFiles.syncFolder(current());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private void linkFilesOf(Path version) throws IOException {
    for (String name : PUBLISHED) {
      if (Files.exists(version.resolve(name)) && !Files.isSymbolicLink(path.resolve(name))) {
        link(path.resolve(name), Path.of(CURRENT, name));
      }
    }
  }

  /** Links are relative, so that the folder can be moved, or mounted into a container. */
  private void link(Path name, Path target) throws IOException {
    try {
      Files.createSymbolicLink(name, target);
    } catch (FileSystemException e) {
      throw new InputException(
          name + ": cannot be made as a symbolic link: " + FileErrors.cause(e));
    }
    DurableFiles.syncFolder(path);
  }

  private static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
