package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePathWrapper;

/** H2's files under {@code failing:}, on a disk that fails when a test says so. */
public final class FailingFiles extends FilePathWrapper {
  enum Fault {
    NONE,
    /** Half of each write arrives, as when a quota runs out. */
    WRITE,
    SYNC
  }

  static volatile Fault fault = Fault.NONE;
  static volatile Runnable afterSync = () -> {};

  @Override
  public String getScheme() {
    return "failing";
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    FileChannel real = getBase().open(mode);
    return new FileBaseDefault() {
      @Override
      public int write(ByteBuffer bytes, long position) throws IOException {
        if (fault == Fault.WRITE) {
          real.write(bytes.slice(bytes.position(), bytes.remaining() / 2), position);
          throw new IOException("Disk quota exceeded");
        }
        return real.write(bytes, position);
      }

      @Override
      public void force(boolean metadata) throws IOException {
        if (fault == Fault.SYNC) {
          throw new IOException("No space left on device");
        }
        real.force(metadata);
        afterSync.run();
      }

      @Override
      public int read(ByteBuffer bytes, long position) throws IOException {
        return real.read(bytes, position);
      }

      @Override
      public long size() throws IOException {
        return real.size();
      }

      @Override
      public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return real.tryLock(position, size, shared);
      }

      @Override
      protected void implTruncate(long size) throws IOException {
        real.truncate(size);
      }

      @Override
      protected void implCloseChannel() throws IOException {
        real.close();
      }
    };
  }
}
