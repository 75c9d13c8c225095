package org.kegver.protocols.sibling;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.reshare.Planning;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.io.BoundedReads;

/** Fills a party's folder with its TLS identity and, for a shared key, its cluster. */
public final class PartySetup {
  /** Where a new identity is stored, and its certificate's fingerprint. */
  public record NewIdentity(Path keyFile, Path certificateFile, String fingerprint) {}

  private final SharedKeyFolder folder;
  private final BoundedReads.Source files;

  /** The source reads other parties' certificates. */
  public PartySetup(Path folder, BoundedReads.Source files) {
    this.folder = new SharedKeyFolder(folder);
    this.files = files;
  }

  /** Makes the TLS key and the certificate. A client has no address. */
  public NewIdentity makeIdentity(String name, Optional<String> address, Clock clock) {
    PartyIdentity identity =
        PartyIdentity.generate(name, dialled(address), clock, new SecureRandom());
    folder.create(identity);
    return stored(folder, identity);
  }

  /** Makes a server's fresh TLS key for a resharing, beside the one in use. */
  public NewIdentity makeNextIdentity(Optional<String> address, Clock clock) {
    return stored(
        folder.next(), new Planning(folder).newKey(dialled(address), clock, new SecureRandom()));
  }

  /**
   * Plans a resharing from this folder's epoch to these servers.
   *
   * @param threshold empty to keep the old one
   * @param dealers empty for all old servers that stay
   */
  public SharedResharing planResharing(
      List<Path> servers, Optional<Integer> threshold, List<String> dealers) {
    return new SharedResharing(
        new Planning(folder).plan(certificates(servers), threshold, dealers));
  }

  /**
   * Writes a new cluster.conf from the parties' certificates. A server must be among the servers.
   */
  public ClusterSummary makeCluster(
      List<Path> servers, List<Path> clients, int threshold, int bits) {
    Cluster cluster = Cluster.of(certificates(servers), certificates(clients), threshold, bits);
    if (isServer()) {
      cluster.indexOf(folder.identity().certificate());
    }
    if (Files.exists(clusterFile()) && Files.notExists(folder.sharedPublicFile())) {
      throw new InputException(
          clusterFile()
              + ": it exists already, and is never overwritten; to choose other servers or settings, delete it first");
    }
    folder.create(cluster);
    return ClusterSummary.of(cluster);
  }

  /** Removes the named clients from cluster.conf, and then adds those of the certificates. */
  public ClusterSummary changeClients(List<String> removed, List<Path> added) {
    folder.changeClients(removed, certificates(added));
    return ClusterSummary.of(folder.cluster());
  }

  public boolean isServer() {
    return folder.identity().certificate().address().isPresent();
  }

  public boolean hasShare() {
    return Files.exists(folder.shareFile());
  }

  public Path clusterFile() {
    return folder.clusterFile();
  }

  private static Optional<Address> dialled(Optional<String> address) {
    Optional<Address> where = address.map(Address::parse);
    if (where.filter(Address::isEveryInterface).isPresent()) {
      throw new InputException(
          "--address is what others dial, so it must name this machine, not every interface");
    }
    return where;
  }

  private static NewIdentity stored(PartyFolder place, PartyIdentity identity) {
    return new NewIdentity(
        place.tlsKeyFile(),
        place.certificateFile(identity.name()),
        identity.certificate().fingerprint().hex());
  }

  private List<PartyCertificate> certificates(List<Path> paths) {
    return paths.stream().map(file -> files.read(file, PartyCertificate::read)).toList();
  }
}
