package org.kegver.client.sibling;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.kegver.client.sibling.FolderVersions.CURRENT;
import static org.kegver.client.sibling.FolderVersions.PENDING;
import static org.kegver.client.sibling.FolderVersions.VERSIONS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.io.OwnerOnly;

/** Finds the certificate folders under a parent, and says whether root may work in one. */
public final class FolderSearch {
  private static final int MAX_DEPTH = 8;

  private FolderSearch() {}

  /** A folder that cannot be looked into is listed too, so that its fault is reported. */
  public static List<Path> under(Path parent) {
    List<Path> found = new ArrayList<>();
    collect(parent, 0, found);
    return found;
  }

  /**
   * Fails if this is root, and another user can change the folder. That user could lead root's
   * writes elsewhere by a link, or have root send a token to a server of their own.
   */
  public static void requireSafeForRoot(Path folder) {
    if (!OwnerOnly.hasPosixModes(folder)) {
      return;
    }
    try {
      TrustedPaths trusted = TrustedPaths.ofThisUser();
      if (!trusted.isRoot()) {
        return;
      }
      trusted.require(folder);
      for (String name :
          List.of(VERSIONS, CURRENT, PENDING, "current/ca.json", "current/jwt-file.txt")) {
        if (Files.exists(folder.resolve(name), NOFOLLOW_LINKS)) {
          trusted.require(folder.resolve(name));
        }
      }
    } catch (InputException e) {
      throw new InputException(
          "root does not renew this under --all, as "
              + e.getMessage()
              + "; let only root write there, or run `kegver renew` as the folder's owner");
    } catch (IOException e) {
      throw FileErrors.cannotRead(folder, e);
    }
  }

  private static void collect(Path folder, int depth, List<Path> found) {
    if (Files.isDirectory(folder.resolve(VERSIONS))
        || Files.exists(folder.resolve(CURRENT).resolve(FolderVersions.ADDRESS))) {
      found.add(folder);
      return;
    }
    if (depth == MAX_DEPTH || (depth > 0 && Files.isSymbolicLink(folder))) {
      return;
    }
    try {
      for (Path entry : BoundedReads.list(folder)) {
        if (Files.isDirectory(entry) && !entry.endsWith("lost+found")) {
          collect(entry, depth + 1, found);
        }
      }
    } catch (IOException unreadable) {
      found.add(folder);
    }
  }
}
