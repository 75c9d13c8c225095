package org.kegver.client.sibling;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.kegver.client.sibling.FolderVersions.CURRENT;
import static org.kegver.client.sibling.FolderVersions.PENDING;
import static org.kegver.client.sibling.FolderVersions.VERSIONS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.io.OwnerOnly;

/** Finds the certificate folders under a parent, and says as whom root may work in one. */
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
   * Returns the user in whose name root must renew the folder, or empty if this process can do it.
   * Fails for root if yet another user can change the folder. That user could lead the writes
   * elsewhere by a link, or have a token sent to a server of their own.
   */
  public static Optional<String> userToRenewAs(Path folder) {
    if (!OwnerOnly.hasPosixModes(folder)) {
      return Optional.empty();
    }
    try {
      if (!TrustedPaths.ofThisUser().isRoot()) {
        return Optional.empty();
      }
      // One call gives both, so that the name is that of the user whom the checks are for.
      Map<String, Object> found = Files.readAttributes(folder, "unix:uid,owner");
      int uid = (Integer) Objects.requireNonNull(found.get("uid"));
      String owner = ((UserPrincipal) Objects.requireNonNull(found.get("owner"))).getName();
      if (uid != 0 && owner.matches("-?[0-9]+")) {
        throw new InputException("its owner (uid " + uid + ") has no account");
      }
      TrustedPaths trusted = new TrustedPaths(uid);
      trusted.require(folder);
      for (String name :
          List.of(VERSIONS, CURRENT, PENDING, "current/ca.json", "current/jwt-file.txt")) {
        if (Files.exists(folder.resolve(name), NOFOLLOW_LINKS)) {
          trusted.require(folder.resolve(name));
        }
      }
      return trusted.isRoot() ? Optional.empty() : Optional.of(owner);
    } catch (InputException e) {
      throw new InputException(
          "root does not renew this under --all, as "
              + e.getMessage()
              + "; let only the folder's owner write there");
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
