package org.kegver.protocols.internal.sharedkey.cluster;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Prover;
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
import org.kegver.sibling.io.OwnerOnly;
import org.kegver.sibling.pkix.PrivateKeys;

/** The folder of a party to a shared key, which adds the cluster and the key to its identity. */
public final class SharedKeyFolder extends PartyFolder {
  /** The validity period is arbitrary, because the dates matter only for a CA's transcripts. */
  private static final int OWN_PARAMETERS_DAYS = 36_500;

  private static final Integer ROOT_UID = 0;

  public SharedKeyFolder(Path path) {
    super(path);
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

  /** Where a server keeps the fresh TLS key for its next resharing. */
  public PartyFolder next() {
    return new PartyFolder(path.resolve("next"));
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

  /**
   * The parameters for the peer's commitments, which only their maker can trust. They are made and
   * stored at the first call, and the trapdoor is never kept.
   */
  public Parameters ownParameters(String name, SecureRandom random, Consumer<String> progress) {
    if (!Files.notExists(ownParametersFile(), LinkOption.NOFOLLOW_LINKS)) {
      return checked(read(ownParametersFile(), "delete the link", Parameters::read));
    }
    AtomicInteger reported = new AtomicInteger(-1);
    Parameters made =
        Parameters.setup(name)
            .days(OWN_PARAMETERS_DAYS)
            .random(random)
            .progress(
                (tested, found) -> {
                  if (reported.getAndSet(found) != found) {
                    progress.accept(
                        "Making this server's parameters, once: " + found + " of 2 primes found");
                  }
                })
            .run()
            .parameters();
    create(ownParametersFile(), made.pem(), Access.DEFAULT);
    return made;
  }

  /** Checks the setup proof locally, since the peer would take a damaged one for cheating. */
  private Parameters checked(Parameters stored) {
    try {
      Prover.of(stored);
      return stored;
    } catch (InputException falseProof) {
      throw new InputException(
          ownParametersFile()
              + ": it is damaged, since its setup proof is false; delete it, and a new one is made");
    }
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
    write(secret, () -> DurableFiles.probe(secret, Access.OWNER));
  }

  /**
   * Fails if this party could not read what this process writes here, as when root works in the
   * folder of a service's user. The party runs as the owner of its TLS key.
   */
  public void requireOwner() {
    if (!OwnerOnly.hasPosixModes(path)) {
      return;
    }
    Path model = Files.exists(tlsKeyFile()) ? tlsKeyFile() : path;
    write(
        path,
        () -> {
          // A new file shows whom this process writes as, also where a mount maps the users.
          Path probe = Files.createTempFile(path, ".kegver-", ".tmp");
          UserPrincipal writer = Files.getOwner(probe);
          Files.delete(probe);
          UserPrincipal owner = Files.getOwner(model);
          if (!writer.equals(owner) && !Files.getAttribute(model, "unix:uid").equals(ROOT_UID)) {
            throw new InputException(
                "%s belongs to the user %s, who might be unable to read the files that %s writes; run this as %2$s"
                    .formatted(model, owner.getName(), writer.getName()));
          }
        });
  }

  /** Stores a key that was handed over, and returns its SubjectPublicKeyInfo. */
  public Bytes createKey(KeyPair key, char @Nullable [] password, SecureRandom random) {
    Bytes publicKey = Bytes.of(key.getPublic().getEncoded());
    create(keyFile(), PrivateKeys.pem(key.getPrivate(), password, random), Access.OWNER);
    create(publicFile(), FileKind.PUBLIC_KEY.pem(publicKey), Access.DEFAULT);
    return publicKey;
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
    byte[] content = text.getBytes(StandardCharsets.UTF_8);
    write(clusterFile(), () -> DurableFiles.replace(clusterFile(), content, Access.DEFAULT));
  }
}
