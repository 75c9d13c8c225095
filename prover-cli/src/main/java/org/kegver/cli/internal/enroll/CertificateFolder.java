package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.cli.internal.key.KeyInProgress;
import org.kegver.cli.internal.remote.ClientKeys;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.internal.io.DurableFiles;
import org.kegver.internal.io.OwnerOnly;
import org.kegver.internal.pkix.Certificate;

/**
 * The folder of one certificate, locked against other runs.
 *
 * <p>Each key has a folder under {@code versions}. The link {@code pending} names the one being
 * made, and {@code current} the one in use. Renaming the first to the second is the one step that
 * ends an enrollment and switches every file.
 */
final class CertificateFolder implements AutoCloseable {
  static final String CERTIFICATE = "cert.pem";
  static final String CHAIN = "chain.pem";
  static final String FULL_CHAIN = "fullchain.pem";
  static final String KEY_STORE = "keystore.p12";

  private static final String CURRENT = "current";
  private static final String PENDING = "pending";
  private static final String VERSIONS = "versions";
  private static final List<String> PUBLISHED =
      List.of(KeyInProgress.KEY, CERTIFICATE, CHAIN, FULL_CHAIN, KEY_STORE);

  private final Path path;
  private final FileChannel lock;

  private CertificateFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static boolean hasCertificate(Path path) {
    return Files.isSymbolicLink(path.resolve(CURRENT));
  }

  /** The system lets go of the lock when the process ends, so it is never stale. */
  static CertificateFolder open(Path path) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new InputException(path + " is not a folder");
    }
    requireOurs(path);
    DurableFiles.createPrivateFolder(path);
    Path file = path.resolve(".lock");
    try {
      // Whoever can open the file could hold up every renewal.
      OwnerOnly.createFile(file);
    } catch (FileAlreadyExistsException expected) {
      // An earlier run made it.
    }
    FileChannel lock = FileChannel.open(file, StandardOpenOption.WRITE);
    try {
      if (lock.tryLock() != null) {
        return new CertificateFolder(path, lock);
      }
    } catch (OverlappingFileLockException heldByThisProcess) {
      // Reported below.
    }
    lock.close();
    throw new InputException("another kegver is working on " + path + "; let it finish");
  }

  private static void requireOurs(Path path) throws IOException {
    for (String name : Stream.concat(PUBLISHED.stream(), Stream.of(CURRENT, PENDING)).toList()) {
      Path file = path.resolve(name);
      String inside = PUBLISHED.contains(name) ? CURRENT : VERSIONS;
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
          && !(Files.isSymbolicLink(file) && Files.readSymbolicLink(file).startsWith(inside))) {
        throw new InputException(
            file
                + " is not a link that KEGVER made, and is never overwritten; choose another"
                + " folder, or copy this one with its links");
      }
    }
  }

  Path path() {
    return path;
  }

  Path current() {
    return path.resolve(CURRENT);
  }

  Path pending() {
    return path.resolve(PENDING);
  }

  /** The certificate in use. */
  Certificate certificate(Shell shell) {
    return ClientKeys.certificates(shell, current().resolve(CERTIFICATE)).get(0);
  }

  boolean hasKeyStore() {
    return Files.exists(current().resolve(KEY_STORE));
  }

  /** Whether a run left anything that is worth going on with. */
  boolean isUnfinished() {
    return KeyInProgress.isBegun(pending());
  }

  /** Makes the pending version, or takes up the one that is there. */
  void begin() throws IOException {
    if (Files.isDirectory(pending())) {
      // A draft that a kill left behind may hold a share.
      for (Path file : list(pending())) {
        if (String.valueOf(file.getFileName()).matches("\\.kegver-.*\\.tmp")) {
          Files.delete(file);
        }
      }
      return;
    }
    long last =
        list(path.resolve(VERSIONS)).stream()
            .map(version -> String.valueOf(version.getFileName()))
            .filter(name -> name.matches("[0-9]{1,18}"))
            .mapToLong(Long::parseLong)
            .max()
            .orElse(0);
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

  /** Puts the pending version in use. */
  void publish() throws IOException {
    for (String name : PUBLISHED) {
      if (Files.exists(pending().resolve(name)) && !Files.isSymbolicLink(path.resolve(name))) {
        link(path.resolve(name), Path.of(CURRENT, name));
      }
    }
    Files.move(pending(), current(), StandardCopyOption.ATOMIC_MOVE);
    DurableFiles.syncFolder(path);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  /** Links are relative, so that the folder can be moved, or mounted into a container. */
  private void link(Path name, Path target) throws IOException {
    try {
      Files.createSymbolicLink(name, target);
    } catch (FileSystemException e) {
      throw Shell.failure(name, "cannot be made as a symbolic link", e);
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
