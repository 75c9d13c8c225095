package org.kegver.protocols.internal.sharedkey.cluster;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.DurableFiles.Access;
import org.kegver.sibling.io.FileErrors;

/** The folder of a party to a shared key, which adds the cluster and the key to its identity. */
public final class SharedKeyFolder extends PartyFolder {
  private SharedKeyFolder(Path path) {
    super(path);
  }

  public static SharedKeyFolder at(Path path) {
    return new SharedKeyFolder(path);
  }

  public Path clusterFile() {
    return path.resolve("cluster.conf");
  }

  public Path shareFile() {
    return path.resolve("share.pem");
  }

  public Path sharedPublicFile() {
    return path.resolve("shared-public.pem");
  }

  /** The key as an ordinary SubjectPublicKeyInfo. */
  public Path publicFile() {
    return path.resolve("public.pem");
  }

  /** The whole private key, which only the user of a hand-over has. */
  public Path keyFile() {
    return path.resolve("key.pem");
  }

  public Path ownParametersFile() {
    return path.resolve("own-params.pem");
  }

  public Cluster cluster() {
    return read(
        clusterFile(),
        "`kegver shared init` makes it from the servers' certificates",
        ClusterFile::read);
  }

  /** The server's share. The password is asked for only if the share has one. */
  public KeyShare share(Supplier<char[]> password) {
    ShareCodec.Stored stored =
        read(shareFile(), "`kegver shared keygen` makes it", ShareCodec::read);
    char[] secret = stored.encrypted() ? password.get() : null;
    return about(shareFile(), () -> stored.open(secret));
  }

  public SharedPublicKey publicKey() {
    return read(
        sharedPublicFile(),
        "`kegver shared keygen` makes it on each server, and a client needs a copy",
        PublicKeyCodec::read);
  }

  /** The parameters that this server made for its peer's commitments, if they exist yet. */
  public Optional<Parameters> ownParameters() {
    return Files.notExists(ownParametersFile(), LinkOption.NOFOLLOW_LINKS)
        ? Optional.empty()
        : Optional.of(read(ownParametersFile(), "delete the link", Parameters::read));
  }

  /** Fails unless the folder has no key yet, and can take a secret in this file. */
  public void requireRoomForKey(Path secret) {
    for (Path file : List.of(shareFile(), keyFile(), sharedPublicFile(), publicFile())) {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new InputException(
            file
                + ": it exists already, and is never overwritten; each key needs a folder of its own");
      }
    }
    try {
      DurableFiles.probe(secret, Access.OWNER);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(secret, e);
    }
  }

  public void create(Parameters own) {
    create(ownParametersFile(), own.pem(), Access.DEFAULT);
  }

  public void createKey(String privatePem, Bytes publicKeyInfo) {
    create(keyFile(), privatePem, Access.OWNER);
    create(publicFile(), FileKind.PUBLIC_KEY.pem(publicKeyInfo), Access.DEFAULT);
  }

  public void create(Cluster cluster) {
    create(clusterFile(), ClusterFile.write(cluster), Access.DEFAULT);
  }

  /** Removes some clients from the configuration, and then adds some. */
  public void changeClients(List<String> removed, List<PartyCertificate> added) {
    String text =
        read(
            clusterFile(),
            "`kegver shared init` makes it from the servers' certificates",
            file -> ClusterFile.withClients(file, removed, added));
    try {
      DurableFiles.replace(clusterFile(), text.getBytes(StandardCharsets.UTF_8), Access.DEFAULT);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(clusterFile(), e);
    }
  }
}
