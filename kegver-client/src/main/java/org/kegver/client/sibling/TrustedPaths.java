package org.kegver.client.sibling;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.kegver.InputException;
import org.kegver.sibling.io.OwnerOnly;

/**
 * Checks that only root and one user can change what a path leads to.
 *
 * <p>The check goes down from the root of the file system, and follows each link itself. Nobody
 * else can replace an entry of a folder that has passed, so the result still holds when the file is
 * opened. A POSIX ACL that lets somebody write shows in the group's bits.
 */
record TrustedPaths(int user) {
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
  private static final int STICKY = 1 << 9;
  private static final int MAX_LINKS = 40;

  /** Java 17's UnixSystem takes a user without a name for root, so a file's owner tells instead. */
  static TrustedPaths ofThisUser() throws IOException {
    Path process = Path.of("/proc/self");
    if (!OwnerOnly.hasPosixModes(process)) {
      throw new InputException("this system does not tell who can write a file");
    }
    if (Files.exists(process)) {
      return new TrustedPaths(ownerOf(process));
    }
    Path own = Files.createTempFile("kegver", null);
    try {
      return new TrustedPaths(ownerOf(own));
    } finally {
      Files.delete(own);
    }
  }

  boolean isRoot() {
    return user == 0;
  }

  boolean belongsToAnother(Path path) throws IOException {
    return isAnother(ownerOf(path));
  }

  /**
   * Returns the path without links.
   *
   * @throws InputException with a clause that names what another user can write
   */
  Path require(Path path) throws IOException {
    Path whole = path.toAbsolutePath();
    for (int links = 0; links <= MAX_LINKS; links++) {
      Path rewritten = followFirstLink(whole);
      if (rewritten.equals(whole) && !Files.isSymbolicLink(whole)) {
        requireEntry(whole, false);
        return whole;
      }
      whole = rewritten;
    }
    throw new FileSystemException(path.toString(), null, "it leads through too many links");
  }

  /** Checks the path as far as its first link, and puts the link's target in its place. */
  private Path followFirstLink(Path whole) throws IOException {
    Path reached = Objects.requireNonNull(whole.getRoot());
    for (int i = 0; i < whole.getNameCount(); i++) {
      Path next = reached.resolve(whole.getName(i)).normalize();
      // Anybody can put a hard link to one of root's files or links into a folder such as /tmp.
      requireEntry(reached, Files.isDirectory(next, NOFOLLOW_LINKS));
      if (Boolean.TRUE.equals(requireOwner(next).get("isSymbolicLink"))) {
        Path target = reached.resolve(Files.readSymbolicLink(next));
        requireEntry(reached, false);
        int count = whole.getNameCount();
        return i + 1 == count ? target : target.resolve(whole.subpath(i + 1, count));
      }
      reached = next;
    }
    return reached;
  }

  /** In a sticky folder, others can add entries but cannot replace ours. */
  private void requireEntry(Path entry, boolean mayBeSticky) throws IOException {
    int mode = (Integer) Objects.requireNonNull(requireOwner(entry).get("mode"));
    if ((mode & WRITABLE_BY_OTHERS) != 0 && !(mayBeSticky && (mode & STICKY) != 0)) {
      throw new InputException(
          entry + " can be written by its group or by everybody (check it, then `chmod go-w` it)");
    }
  }

  private Map<String, Object> requireOwner(Path entry) throws IOException {
    Map<String, Object> found =
        Files.readAttributes(entry, "unix:uid,mode,isSymbolicLink", NOFOLLOW_LINKS);
    int owner = (Integer) Objects.requireNonNull(found.get("uid"));
    if (isAnother(owner)) {
      throw new InputException(entry + " belongs to another user (uid " + owner + ")");
    }
    return found;
  }

  private boolean isAnother(int owner) {
    return owner != 0 && owner != user;
  }

  private static int ownerOf(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:uid");
  }
}
