package org.kegver.sibling.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnerOnlyTest {
  @Test
  void posixModesLetOnlyTheOwnerIn(@TempDir Path folder) throws Exception {
    assumeTrue(OwnerOnly.hasPosixModes(folder));
    Path key = createKey(folder);

    assertThat(mode(key)).isEqualTo("rw-------");
    assertThat(mode(key.getParent())).isEqualTo("rwx------");
    assertThat(mode(key.getParent().getParent())).isEqualTo("rwx------");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r-----"));
    assertThat(OwnerOnly.hasPrivateMode(key)).isFalse();
  }

  @Test
  void aclReplacesWhatAFileWouldInherit() throws Exception {
    AclEntry everyone =
        AclEntry.newBuilder().setType(AclEntryType.ALLOW).setPrincipal(() -> "Everyone").build();
    Configuration windows =
        Configuration.windows().toBuilder()
            .setAttributeViews("basic", "owner", "acl")
            .setDefaultAttributeValue("acl:acl", List.of(everyone))
            .build();
    try (FileSystem disk = Jimfs.newFileSystem(windows)) {
      Path key = createKey(disk.getPath("C:\\work"));

      for (Path path : List.of(key, key.getParent())) {
        assertThat(Files.getFileAttributeView(path, AclFileAttributeView.class).getAcl())
            .extracting(AclEntry::principal)
            .containsExactly(Files.getOwner(path));
      }
    }
  }

  @Test
  void diskWithNeitherModesNorAclsTakesNoSecret() throws Exception {
    try (FileSystem disk = Jimfs.newFileSystem(Configuration.windows())) {
      Path key = disk.getPath("C:\\work\\key");

      assertThatThrownBy(() -> DurableFiles.create(key, new byte[1], DurableFiles.Access.OWNER))
          .hasMessageContaining("cannot keep a file to its owner");
      assertThat(key.getParent()).isEmptyDirectory();
    }
  }

  private static Path createKey(Path parent) throws IOException {
    Path key = parent.resolve("a").resolve("b").resolve("key");
    DurableFiles.createPrivateFolder(key.getParent());
    DurableFiles.create(key, new byte[1], DurableFiles.Access.OWNER);
    return key;
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
