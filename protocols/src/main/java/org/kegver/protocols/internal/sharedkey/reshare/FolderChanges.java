package org.kegver.protocols.internal.sharedkey.reshare;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.DurableFiles.Access;
import org.kegver.sibling.io.FileErrors;

/**
 * The durable changes that an {@link EpochStore} makes. Every error names its file.
 *
 * @param beforeEach is where tests stop a server
 */
record FolderChanges(Runnable beforeEach) {
  static final FolderChanges DIRECT = new FolderChanges(() -> {});

  void makeFolder(Path folder) {
    change(folder, () -> DurableFiles.createPrivateFolder(folder));
  }

  void write(Path file, String text, Access access) {
    change(file, () -> DurableFiles.replace(file, text.getBytes(StandardCharsets.UTF_8), access));
  }

  void rename(Path from, Path to) {
    change(to, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
    sync(DurableFiles.folderOf(to));
  }

  void sync(Path folder) {
    change(folder, () -> DurableFiles.syncFolder(folder));
  }

  /** Writes zeros over a file before it deletes it, so that no link to it keeps the secret. */
  void erase(Path file) {
    // Operators often make a key read-only.
    if (Files.isRegularFile(file) && (Files.isWritable(file) || file.toFile().setWritable(true))) {
      change(
          file,
          () -> {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
              DurableFiles.writeAndSync(channel, new byte[Math.toIntExact(channel.size())]);
            }
          });
    }
    delete(file);
  }

  void delete(Path file) {
    change(file, () -> Files.deleteIfExists(file));
  }

  void deleteIfEmpty(Path folder) {
    String[] entries = folder.toFile().list();
    if (entries != null && entries.length == 0) {
      delete(folder);
    }
  }

  /** Erases a folder of files, if it is there. */
  void eraseFolder(Path folder) {
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      eraseAll(folder, "*");
    }
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      delete(folder);
    }
  }

  /** Erases what a killed {@link #write} has left, which may be a share. */
  void eraseDrafts(Path folder) {
    eraseAll(folder, ".kegver-*.tmp");
  }

  private void eraseAll(Path folder, String glob) {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      entries.forEach(files::add);
    } catch (IOException e) {
      throw FileErrors.cannotRead(folder, e);
    }
    // The store makes no symbolic link, so what one leads to is somebody else's file.
    files.forEach(
        file -> {
          if (Files.isSymbolicLink(file)) {
            delete(file);
          } else {
            erase(file);
          }
        });
  }

  private void change(Path file, PartyFolder.Change change) {
    beforeEach.run();
    PartyFolder.write(file, change);
  }
}
