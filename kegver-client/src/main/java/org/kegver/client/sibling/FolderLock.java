package org.kegver.client.sibling;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.kegver.InputException;
import org.kegver.sibling.io.OwnerOnly;

/** A folder's lock. The system releases it when the process ends, so it is never stale. */
record FolderLock(Path file, FileChannel channel) implements AutoCloseable {
  /** Closing any channel of a file ends a POSIX process's lock, so only one thread may open it. */
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  /** An application that shares the folder holds the lock briefly, so this waits two seconds. */
  static FolderLock acquire(Path folder) throws IOException {
    Path file = folder.toRealPath().resolve(".lock");
    for (int tries = 0; tries < 20; tries++) {
      Optional<FolderLock> lock = OPEN.add(file) ? tryLock(file) : Optional.empty();
      if (lock.isPresent()) {
        return lock.orElseThrow();
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
    throw new InputException("another kegver is working on " + folder + "; let it finish");
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      OPEN.remove(file);
    }
  }

  private static Optional<FolderLock> tryLock(Path file) throws IOException {
    FolderLock lock;
    try {
      lock = new FolderLock(file, open(file));
    } catch (IOException | RuntimeException e) {
      OPEN.remove(file);
      throw e;
    }
    boolean held = false;
    try {
      held = lock.channel().tryLock() != null;
    } catch (OverlappingFileLockException e) {
      // A copy of this class in another class loader has it.
    } finally {
      if (!held) {
        lock.close();
      }
    }
    return held ? Optional.of(lock) : Optional.empty();
  }

  private static FileChannel open(Path file) throws IOException {
    try {
      // Whoever can open the file could hold up every renewal.
      OwnerOnly.createFile(file);
    } catch (FileAlreadyExistsException expected) {
      // An earlier run made it.
    }
    return FileChannel.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
  }
}
