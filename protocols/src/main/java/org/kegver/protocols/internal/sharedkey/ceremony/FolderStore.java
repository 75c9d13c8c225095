package org.kegver.protocols.internal.sharedkey.ceremony;

import static org.kegver.protocols.internal.transport.tls.PartyFolder.write;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.DurableFiles.Access;

/**
 * Stores a share and the public key in a server's folder, under temporary names until all servers
 * have theirs. The public key is stored here too, so that it never has to come from a peer: a
 * cheater could break off the last round, claim success, and pass on a key of its own.
 */
public final class FolderStore implements ShareStore {
  private static final String SUFFIX = ".unconfirmed";

  private final SharedKeyFolder folder;
  private final List<Path> files;
  private final Function<KeyShare, String> encoder;

  /**
   * Checks that the files can be written, so that no run is wasted.
   *
   * @throws InputException if the folder has a key already, or cannot take one
   */
  public FolderStore(SharedKeyFolder folder, char @Nullable [] password, SecureRandom random) {
    this.folder = folder;
    this.files = List.of(folder.shareFile(), folder.sharedPublicFile(), folder.publicFile());
    this.encoder = share -> ShareCodec.pem(share, password, random);
    folder.requireRoomForKey(unconfirmed(folder.shareFile()));
    if (files.stream()
        .anyMatch(file -> Files.exists(unconfirmed(file), LinkOption.NOFOLLOW_LINKS))) {
      throw new InputException("an earlier run broke off at its very end; " + adviceInDoubt());
    }
  }

  @Override
  public void prepare(KeyShare share) {
    String plain = FileKind.PUBLIC_KEY.pem(PublicKeyCodec.publicKeyInfo(share.key()));
    create(folder.shareFile(), encoder.apply(share), Access.OWNER);
    try {
      create(folder.sharedPublicFile(), PublicKeyCodec.pem(share.key()), Access.DEFAULT);
      create(folder.publicFile(), plain, Access.DEFAULT);
    } catch (InputException e) {
      discard();
      throw e;
    }
  }

  @Override
  public void discard() {
    files.forEach(file -> write(unconfirmed(file), () -> Files.deleteIfExists(unconfirmed(file))));
  }

  @Override
  public void commit() {
    try {
      files.forEach(file -> write(file, () -> DurableFiles.publish(unconfirmed(file), file)));
    } catch (InputException e) {
      throw new InputException(e.getMessage() + "; but the key is complete, so " + renaming());
    }
  }

  @Override
  public String adviceInDoubt() {
    return "if any other server has reported success, "
        + renaming()
        + ", and take no copy of them from a peer; if none has, delete them";
  }

  private String renaming() {
    return "remove " + SUFFIX + " from the names of the files in " + folder + " that end so";
  }

  private static Path unconfirmed(Path file) {
    return file.resolveSibling(file.getFileName() + SUFFIX);
  }

  private static void create(Path file, String pem, Access access) {
    Path draft = unconfirmed(file);
    write(draft, () -> DurableFiles.create(draft, pem.getBytes(StandardCharsets.US_ASCII), access));
  }
}
