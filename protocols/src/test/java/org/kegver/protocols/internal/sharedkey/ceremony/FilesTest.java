package org.kegver.protocols.internal.sharedkey.ceremony;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Vectors;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.Samples;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.io.OwnerOnly;

/** What a generation reads from a server's folder, and leaves there. */
class FilesTest {
  private static final KeyShare SHARE = Samples.deal(512, 2, List.of("alpha", "bravo")).get(0);
  private static final List<String> NAMES = List.of("share.pem", "shared-public.pem", "public.pem");

  @TempDir Path path;

  @Test
  void aServerInDoubtNeedsNoFileFromAPeer() throws IOException, FormatException {
    store().prepare(SHARE);

    assertThatThrownBy(this::store)
        .hasMessageContainingAll("remove .unconfirmed from the names", "no copy of them");
    for (String name : NAMES) {
      Files.move(path.resolve(name + ".unconfirmed"), path.resolve(name));
    }
    assertKeyIsStored();
  }

  @Test
  void aCommitLeavesTheThreeFiles() throws IOException, FormatException {
    FolderStore store = store();
    store.prepare(SHARE);
    store.commit();

    assertKeyIsStored();
  }

  @Test
  void aShareIsNeverOverwritten() throws IOException {
    FolderStore store = store();
    store.prepare(SHARE);
    Path file = Files.writeString(path.resolve("share.pem"), "another share");

    assertThatThrownBy(store::commit).hasMessageContaining("share.pem: cannot be written");
    assertThatThrownBy(this::store).hasMessageContaining("share.pem: it exists already");
    assertThat(file).hasContent("another share");
    assertThat(path.resolve("share.pem.unconfirmed")).isNotEmptyFile();
  }

  @Test
  void aShareIsItsOwnersAlone() throws IOException {
    assumeTrue(OwnerOnly.hasPosixModes(path), "this system has no POSIX modes");
    FolderStore store = store();
    store.prepare(SHARE);
    store.commit();

    assertThat(OwnerOnly.hasPrivateMode(path.resolve("share.pem"))).isTrue();
  }

  @Test
  void aDiscardOrAFailedWriteLeavesNothing() throws IOException {
    FolderStore store = store();
    store.prepare(SHARE);
    store.discard();
    assertThat(path).isEmptyDirectory();

    Files.createDirectory(path.resolve("public.pem.unconfirmed"));
    assertThatThrownBy(() -> store.prepare(SHARE)).hasMessageContaining("cannot be written");
    assertThat(path).isEmptyDirectory();
  }

  @Test
  void ownParametersWithADamagedProofAreRefusedBeforeThePeerSeesThem()
      throws IOException, FormatException {
    Path file = path.resolve("own-params.pem");
    var der = UserFile.read(Vectors.file("params-2048.pem")).one(FileKind.PARAMETERS);
    Files.write(file, der.toArray());
    assertThat(own()).isEqualTo(Parameters.read(der.toArray()));

    Files.write(file, Liar.flip(-1).apply(der).toArray());
    assertThatThrownBy(this::own)
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("own-params.pem: it is damaged", "delete it");
  }

  private Parameters own() {
    return new SharedKeyFolder(path).ownParameters("alpha", new SecureRandom(), status -> {});
  }

  private FolderStore store() {
    return new FolderStore(new SharedKeyFolder(path), null, new SecureRandom());
  }

  private void assertKeyIsStored() throws IOException, FormatException {
    SharedKeyFolder folder = new SharedKeyFolder(path);
    assertThat(path.toFile().list()).containsExactlyInAnyOrderElementsOf(NAMES);
    assertThat(folder.share(() -> new char[0]).pieces()).isEqualTo(SHARE.pieces());
    assertThat(folder.publicKey()).isEqualTo(SHARE.key());
    assertThat(UserFile.read(Files.readAllBytes(folder.publicFile())).one(FileKind.PUBLIC_KEY))
        .isEqualTo(PublicKeyCodec.publicKeyInfo(SHARE.key()));
  }
}
