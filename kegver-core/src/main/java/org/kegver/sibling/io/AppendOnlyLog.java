package org.kegver.sibling.io;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file of lines that only grows. It is opened for each line, so it can be rotated by renaming.
 */
public final class AppendOnlyLog {
  private static final Object WRITING = new Object();

  private AppendOnlyLog() {}

  /** Returns once the line is on the disk. */
  public static void append(Path file, String line) throws IOException {
    createIfMissing(file);
    if (!Files.isRegularFile(file)) {
      throw new IOException("it is not an ordinary file");
    }
    try (FileChannel log = FileChannel.open(file, APPEND)) {
      synchronized (WRITING) {
        // A full disk or a crash may have cut the last line short, so start a new line if needed.
        String text = (endsInMidLine(file) ? "\n" : "") + line + "\n";
        Channels.newOutputStream(log).write(text.getBytes(StandardCharsets.UTF_8));
      }
      log.force(false);
    }
  }

  private static void createIfMissing(Path file) throws IOException {
    if (Files.exists(file)) {
      return;
    }
    Path folder = DurableFiles.folderOf(file);
    DurableFiles.createPrivateFolder(folder);
    try {
      OwnerOnly.createFile(file);
    } catch (FileAlreadyExistsException madeByAnotherThread) {
      // Another thread has created the file, which serves equally well.
    }
    DurableFiles.syncFolder(folder);
  }

  private static boolean endsInMidLine(Path file) throws IOException {
    try (FileChannel log = FileChannel.open(file, READ)) {
      ByteBuffer last = ByteBuffer.allocate(1);
      return log.size() > 0 && log.read(last, log.size() - 1) == 1 && last.get(0) != '\n';
    }
  }
}
