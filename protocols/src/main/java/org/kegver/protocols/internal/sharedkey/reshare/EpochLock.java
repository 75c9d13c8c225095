package org.kegver.protocols.internal.sharedkey.reshare;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.sibling.io.FileErrors;

/**
 * Keeps a resharing and a share server apart. A server that ran on in the same folder would hold
 * the old share in memory after it was erased.
 */
final class EpochLock implements AutoCloseable {
  private final @Nullable FileChannel channel;

  private EpochLock(@Nullable FileChannel channel) {
    this.channel = channel;
  }

  /** For whoever may change the folder's epochs. */
  static EpochLock exclusive(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new InputException(folder + ": there is no such folder; `kegver shared init` makes it");
    }
    new SharedKeyFolder(folder).requireOwner();
    try {
      return take(folder, false);
    } catch (OverlappingFileLockException e) {
      throw busy(folder);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file(folder), e);
    }
  }

  /** For a server that only reads. It goes without if it can neither read nor make the file. */
  static EpochLock shared(Path folder) {
    try {
      return take(folder, true);
    } catch (IOException | OverlappingFileLockException noLock) {
      return new EpochLock(null);
    }
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static EpochLock take(Path folder, boolean shared) throws IOException {
    FileChannel channel =
        shared && Files.exists(file(folder))
            ? FileChannel.open(file(folder), StandardOpenOption.READ)
            : FileChannel.open(
                file(folder),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
    try {
      if (channel.tryLock(0, Long.MAX_VALUE, shared) == null) {
        throw busy(folder);
      }
      return new EpochLock(channel);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private static Path file(Path folder) {
    return folder.resolve(".lock");
  }

  private static InputException busy(Path folder) {
    return new InputException(
        folder + ": `kegver shared serve` or `reshare` is running in this folder; stop it first");
  }
}
