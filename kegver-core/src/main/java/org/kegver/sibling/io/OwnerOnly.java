package org.kegver.sibling.io;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Makes empty files and folders for their owner alone: by POSIX modes, or else by an ACL. */
public final class OwnerOnly {
  private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");
  private static final Set<PosixFilePermission> FOLDER =
      PosixFilePermissions.fromString("rwx------");

  private interface Creation {
    void create(Path path, FileAttribute<?>... attributes) throws IOException;
  }

  private OwnerOnly() {}

  public static void createFile(Path file) throws IOException {
    create(file, FILE, Files::createFile);
  }

  static void createFolder(Path folder) throws IOException {
    create(folder, FOLDER, Files::createDirectory);
  }

  /** Whether the path has POSIX modes that let nobody but its owner in. */
  public static boolean hasPrivateMode(Path path) throws IOException {
    return FOLDER.containsAll(Files.getPosixFilePermissions(path));
  }

  public static boolean hasPosixModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void create(Path path, Set<PosixFilePermission> mode, Creation creation)
      throws IOException {
    boolean posix = hasPosixModes(path);
    if (posix) {
      creation.create(path, PosixFilePermissions.asFileAttribute(mode));
    } else {
      creation.create(path);
    }
    try {
      // FAT and some network mounts accept a mode and then ignore it.
      if (!(posix ? hasPrivateMode(path) : restrictByAcl(path))) {
        throw new FileSystemException(
            path.toString(), null, "this file system cannot keep a file to its owner");
      }
    } catch (IOException e) {
      Files.deleteIfExists(path);
      throw e;
    }
  }

  private static boolean restrictByAcl(Path path) throws IOException {
    AclFileAttributeView view = Files.getFileAttributeView(path, AclFileAttributeView.class);
    if (view == null) {
      return false;
    }
    AclEntry ownerAlone =
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(view.getOwner())
            .setPermissions(EnumSet.allOf(AclEntryPermission.class))
            .build();
    view.setAcl(List.of(ownerAlone));
    for (AclEntry entry : view.getAcl()) {
      if (entry.type() == AclEntryType.ALLOW && !entry.principal().equals(ownerAlone.principal())) {
        return false;
      }
    }
    return true;
  }
}
