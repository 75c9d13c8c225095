package org.kegver.client.sibling;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.kegver.InputException;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.io.OwnerOnly;

/** Copies the owner, group and mode that an administrator gave a file to its replacement. */
final class FileAccess {
  private static final int SET_GROUP_ID = 1 << 10;

  private FileAccess() {}

  /**
   * Does nothing if the model is missing, or the system has no such modes.
   *
   * @param target a file or folder, by its path below the root, which must lead through no link
   */
  static void copy(Path model, Path root, Path target) {
    if (!OwnerOnly.hasPosixModes(root) || !Files.exists(model)) {
      return;
    }
    Path whole = root.resolve(target);
    try (DirectoryStream<Path> folder = Files.newDirectoryStream(root)) {
      PosixFileAttributes wanted = Files.readAttributes(model, PosixFileAttributes.class);
      if (folder instanceof SecureDirectoryStream<Path> secure) {
        applyBelow(secure, target, wanted);
      } else {
        // Java 17 has no such stream on macOS.
        apply(
            Files.getFileAttributeView(whole, PosixFileAttributeView.class, NOFOLLOW_LINKS),
            wanted);
      }
      // The POSIX view knows only the nine bits of permission.
      if (wanted.isDirectory()
          && Files.getAttribute(model, "unix:mode") instanceof Integer mode
          && (mode & SET_GROUP_ID) != 0) {
        Files.setAttribute(whole, "unix:mode", mode, NOFOLLOW_LINKS);
      }
    } catch (IOException e) {
      throw new InputException(
          ("%s cannot be given the owner, group and mode of %s: %s; the files in use are unchanged,"
                  + " so run this again as root, or as their owner once they have a group of that user")
              .formatted(whole, model, FileErrors.cause(e)));
    }
  }

  /**
   * Root may be working in another user's folder. Each path component is opened by its handle, so
   * that user cannot redirect the change to somebody else's file with a symbolic link.
   */
  private static void applyBelow(
      SecureDirectoryStream<Path> folder, Path target, PosixFileAttributes wanted)
      throws IOException {
    if (target.getNameCount() == 1) {
      apply(
          Objects.requireNonNull(
              folder.getFileAttributeView(target, PosixFileAttributeView.class, NOFOLLOW_LINKS)),
          wanted);
      return;
    }
    try (SecureDirectoryStream<Path> next =
        folder.newDirectoryStream(target.getName(0), NOFOLLOW_LINKS)) {
      applyBelow(next, target.subpath(1, target.getNameCount()), wanted);
    }
  }

  /** The group comes before the mode, so that no other group can ever read a key. */
  private static void apply(PosixFileAttributeView view, PosixFileAttributes wanted)
      throws IOException {
    PosixFileAttributes found = view.readAttributes();
    if (!found.group().equals(wanted.group())) {
      try {
        view.setGroup(wanted.group());
      } catch (FileSystemException e) {
        // A plain `chown -R` leaves root's group, which the owner cannot give. That matters only if
        // the group has other rights than everybody.
        String mode = PosixFilePermissions.toString(wanted.permissions());
        if (!mode.substring(3, 6).equals(mode.substring(6))) {
          throw e;
        }
      }
    }
    if (!found.owner().equals(wanted.owner())) {
      view.setOwner(wanted.owner());
    }
    if (!found.permissions().equals(wanted.permissions())) {
      view.setPermissions(wanted.permissions());
    }
  }
}
