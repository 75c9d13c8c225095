package org.kegver.client.sibling;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.kegver.client.sibling.FolderVersions.CERTIFICATE;
import static org.kegver.client.sibling.FolderVersions.CURRENT;
import static org.kegver.client.sibling.FolderVersions.PENDING;
import static org.kegver.client.sibling.FolderVersions.PUBLISHED;
import static org.kegver.client.sibling.FolderVersions.VERSIONS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;

/** Says what is wrong with the links of a certificate folder, and how to mend them. */
record FolderLinks(Path path) {
  private static final String COPY_AGAIN =
      "copy the whole folder with its links (cp -a, rsync -a or tar)";

  /** Fails if KEGVER would have to replace anything that it did not make. */
  void requireOurs() throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new InputException(path + " is not a folder");
    }
    if (Files.exists(path.resolve(FolderVersions.ADDRESS))
        && !Files.exists(path.resolve(VERSIONS))) {
      throw new InputException(
          path + " is only one version of a folder; give the folder that holds `versions`");
    }
    for (String name : List.of(CURRENT, PENDING)) {
      requireLink(name, VERSIONS);
    }
    for (String name : PUBLISHED) {
      requireLink(name, CURRENT);
    }
  }

  /** Fails unless {@code current} leads to a version. */
  void requireEnrolled() throws IOException {
    if (!Files.isDirectory(path)) {
      // This throws if the folder is missing or hidden from this user, and tells which.
      Files.readAttributes(path, BasicFileAttributes.class);
    }
    requireOurs();
    Path current = path.resolve(CURRENT);
    try {
      Files.readAttributes(current, BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      throw new InputException(whyNoCurrent(current));
    }
  }

  private String whyNoCurrent(Path current) throws IOException {
    String mend =
        newestVersion()
            .map(version -> "run `ln -sfn %s current` in the folder".formatted(version))
            .orElse("run `kegver enroll --force` with a new code");
    if (Files.isSymbolicLink(current)) {
      return "%s leads to %s, which was deleted or not copied; %s, or %s"
          .formatted(current, Files.readSymbolicLink(current), COPY_AGAIN, mend);
    }
    if (Files.isSymbolicLink(path.resolve(PENDING)) && newestVersion().isEmpty()) {
      return path + " holds an unfinished enrollment; run the same `kegver enroll` again";
    }
    return newestVersion().isEmpty()
        ? path + " holds no certificate from `kegver enroll`"
        : "the link %s was deleted, or a copy left out the links; %s".formatted(current, mend);
  }

  private void requireLink(String name, String into) throws IOException {
    Path file = path.resolve(name);
    if (Files.isSymbolicLink(file)) {
      Path target = Files.readSymbolicLink(file);
      if (!target.normalize().startsWith(into)) {
        throw new InputException(
            "%s leads to %s, and is never overwritten; KEGVER's link is relative, and leads to %s/%s"
                .formatted(file, target, into, into.equals(CURRENT) ? name : "N"));
      }
    } else if (Files.exists(file, NOFOLLOW_LINKS)) {
      throw new InputException(whyNoLink(file));
    }
  }

  private String whyNoLink(Path file) throws IOException {
    String fault = file + " is not a link that KEGVER made, and is never overwritten";
    if (Files.isSymbolicLink(path.resolve(CURRENT))) {
      return fault + "; something has replaced the link, so move that out of the folder";
    }
    Optional<Path> version = newestVersion();
    if (version.isEmpty()) {
      return fault + "; choose another folder, or " + COPY_AGAIN;
    }
    return ("%s: the folder was copied without its links, as cp -L, scp and zip do; %s, or move all"
            + " but `versions` out of it and run `ln -s %s current` there")
        .formatted(fault, COPY_AGAIN, version.orElseThrow());
  }

  /** The last version that got its certificate. */
  private Optional<Path> newestVersion() throws IOException {
    return FolderVersions.versionNumbers(path).stream()
        .map(number -> Path.of(VERSIONS, number.toString()))
        .filter(version -> Files.exists(path.resolve(version).resolve(CERTIFICATE)))
        .filter(version -> Files.exists(path.resolve(version).resolve(KeyInProgress.KEY)))
        .reduce((earlier, later) -> later);
  }
}
