package org.kegver.protocols.internal.sharedkey.reshare;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.io.BoundedReads;

/** The steps before a resharing. They leave the current epoch alone, so its server may run on. */
public record Planning(SharedKeyFolder folder) {
  /** Makes this server's TLS key for the next epoch, at its present address unless one is given. */
  public PartyIdentity newKey(Optional<Address> address, Clock clock, SecureRandom random) {
    PartyCertificate own = folder.identity().certificate();
    if (own.address().isEmpty()) {
      throw new InputException(own + " is a client, which keeps its TLS key through a resharing");
    }
    if (Files.exists(folder.next().tlsKeyFile(), LinkOption.NOFOLLOW_LINKS)) {
      throw new InputException(
          "%s: it exists already; use the certificate in it, or delete that folder to make another key"
              .formatted(folder.next()));
    }
    folder.requireOwner();
    PartyIdentity fresh =
        PartyIdentity.generate(own.name(), address.or(() -> addressOf(own)), clock, random);
    folder.next().create(fresh);
    return fresh;
  }

  /**
   * A plan that begins at this folder's epoch, and gives joining servers this folder's clients.
   *
   * @param threshold empty to keep the old one
   * @param dealers empty for all old servers whose names are among the new ones
   */
  public ResharingPlan plan(
      List<PartyCertificate> servers, Optional<Integer> threshold, List<String> dealers) {
    Cluster own = folder.cluster();
    SharedPublicKey key =
        Files.exists(folder.shareFile())
            ? BoundedReads.read(folder.shareFile(), ShareCodec::read).key()
            : folder.publicKey();
    int bits = key.n().bitLength();
    Cluster from = new Cluster(own.addresses(), List.of(), own.threshold(), bits);
    Cluster to = Cluster.of(servers, List.of(), threshold.orElse(key.threshold()), bits);
    List<String> chosen =
        dealers.isEmpty() ? from.names().stream().filter(to.names()::contains).toList() : dealers;
    List<PartyCertificate> clients =
        new ResharingPlan(key, from, to, chosen).adaptedTo(own).clients();
    return new ResharingPlan(key, from, Cluster.of(servers, clients, to.threshold(), bits), chosen);
  }

  private Optional<Address> addressOf(PartyCertificate own) {
    return Files.exists(folder.clusterFile())
        ? Optional.ofNullable(folder.cluster().addresses().get(own)).or(own::address)
        : own.address();
  }
}
