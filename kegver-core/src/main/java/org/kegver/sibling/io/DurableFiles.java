package org.kegver.sibling.io;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.UUID;

/** Writes files that appear whole or not at all, and that outlast a crash once the call returns. */
public final class DurableFiles {
  /** Who may read a file. */
  public enum Access {
    OWNER,
    DEFAULT
  }

  private DurableFiles() {}

  /**
   * Writes a new file.
   *
   * @throws FileAlreadyExistsException if the name is taken, also by a link that leads nowhere
   */
  public static void create(Path target, byte[] content, Access access) throws IOException {
    Path draft = draft(target, content, access);
    try {
      publish(draft, target);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** As {@link #create}, for a draft on the disk. It keeps its own name only if this fails. */
  public static void publish(Path draft, Path target) throws IOException {
    try {
      // A hard link, unlike a rename, refuses an existing name in the same step.
      Files.createLink(target, draft);
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (UnsupportedOperationException | FileSystemException noHardLinks) {
      Files.move(draft, target);
    }
    Files.deleteIfExists(draft);
    syncFolder(folderOf(target));
  }

  /** Writes a file atomically, replacing any of that name. Never use this for a key. */
  public static void replace(Path target, byte[] content, Access access) throws IOException {
    Path draft = draft(target, content, access);
    try {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    syncFolder(folderOf(target));
  }

  /** Tests that the target's folder accepts such a file, and fails as a real write would. */
  public static void probe(Path target, Access access) throws IOException {
    Files.delete(draft(target, new byte[1], access));
  }

  /** Makes a folder, and any missing above it, that only the owner can enter. */
  public static void createPrivateFolder(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    Path parent = folderOf(folder);
    createPrivateFolder(parent);
    try {
      OwnerOnly.createFolder(folder);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(folder)) {
        throw e;
      }
    }
    syncFolder(parent);
  }

  /** Makes the creation or removal of a folder's entries durable. */
  public static void syncFolder(Path folder) throws IOException {
    // Windows cannot open a folder to sync it, but NTFS journals the folder's entries.
    if (OwnerOnly.hasPosixModes(folder) && Files.isReadable(folder)) {
      try (FileChannel channel = FileChannel.open(folder, READ)) {
        channel.force(true);
      }
    }
  }

  public static Path folderOf(Path file) {
    Path absolute = file.toAbsolutePath();
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }

  /** Writes all of the content at the channel's position, and waits for the disk. */
  public static void writeAndSync(FileChannel channel, byte[] content) throws IOException {
    Channels.newOutputStream(channel).write(content);
    channel.force(true);
  }

  private static Path draft(Path target, byte[] content, Access access) throws IOException {
    Path draft = folderOf(target).resolve(".kegver-" + UUID.randomUUID() + ".tmp");
    if (access == Access.OWNER) {
      OwnerOnly.createFile(draft);
    } else {
      Files.createFile(draft);
    }
    try (FileChannel channel = FileChannel.open(draft, WRITE, LinkOption.NOFOLLOW_LINKS)) {
      writeAndSync(channel, content);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
    return draft;
  }
}
