package org.kegver.sibling.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Feature;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.sibling.format.UserFile;

class DurableFilesTest {
  private static final byte[] FIRST = {1};
  private static final byte[] SECOND = {2};
  private static final DurableFiles.Access OWNER = DurableFiles.Access.OWNER;

  @TempDir Path folder;

  @Test
  void createNeverOverwritesAndLeavesNoDraft() throws Exception {
    assertCreatedOnce(folder);
  }

  @Test
  void createWorksWithoutHardLinks() throws Exception {
    Configuration noLinks =
        Configuration.windows().toBuilder()
            .setAttributeViews("basic", "owner", "acl")
            .setSupportedFeatures(Feature.FILE_CHANNEL)
            .build();
    try (FileSystem disk = Jimfs.newFileSystem(noLinks)) {
      assertCreatedOnce(disk.getPath("C:\\work"));
    }
  }

  @Test
  void createDoesNotFollowALinkThatLeadsNowhere() throws Exception {
    assumeTrue(OwnerOnly.hasPosixModes(folder));
    Path link = Files.createSymbolicLink(folder.resolve("key"), folder.resolve("elsewhere"));

    assertThatThrownBy(() -> DurableFiles.create(link, FIRST, OWNER))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(entries(folder)).containsExactly(link);
  }

  @Test
  void ofManyWritersExactlyOneWins() throws Exception {
    Path file = folder.resolve("seed");
    int[] winners =
        IntStream.range(0, 16)
            .parallel()
            .filter(
                i ->
                    catchThrowable(() -> DurableFiles.create(file, new byte[] {(byte) i}, OWNER))
                        == null)
            .toArray();

    assertThat(winners).containsExactly(Files.readAllBytes(file)[0]);
  }

  @Test
  void replaceOverwritesAndProbeLeavesNothing() throws Exception {
    Path file = Files.write(folder.resolve("request"), FIRST);
    DurableFiles.replace(file, SECOND, DurableFiles.Access.DEFAULT);
    DurableFiles.probe(folder.resolve("key"), OWNER);

    assertThat(file).hasBinaryContent(SECOND);
    assertThat(entries(folder)).containsExactly(file);
    assertThatThrownBy(() -> DurableFiles.probe(folder.resolve("missing/key"), OWNER))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void readStopsOneBytePastTheLimit() throws Exception {
    Path large = Files.write(folder.resolve("large"), new byte[UserFile.MAX_BYTES + 100]);

    assertThat(BoundedReads.read(large).length).isEqualTo(UserFile.MAX_BYTES + 1);
  }

  @Test
  void errorsArePutIntoWords() {
    assertThat(FileErrors.cause((IOException) catchThrowable(() -> BoundedReads.read(folder))))
        .isEqualTo("it is a folder");
    assertThat(FileErrors.cause(new NoSuchFileException("a"))).isEqualTo("no such file or folder");
    assertThat(FileErrors.cause(new AccessDeniedException("a"))).isEqualTo("permission denied");
    assertThat(FileErrors.cause(new FileAlreadyExistsException("a")))
        .isEqualTo("it already exists");
    assertThat(FileErrors.cause(new IOException("No space left"))).isEqualTo("no space left");
  }

  private static void assertCreatedOnce(Path parent) throws IOException {
    Path file = parent.resolve("key");
    DurableFiles.create(file, FIRST, OWNER);

    assertThatThrownBy(() -> DurableFiles.create(file, SECOND, OWNER))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file).hasBinaryContent(FIRST);
    assertThat(entries(parent)).containsExactly(file);
  }

  private static List<Path> entries(Path parent) throws IOException {
    try (Stream<Path> entries = Files.list(parent)) {
      return entries.toList();
    }
  }
}
