package org.kegver.protocols.sibling;

import java.util.List;
import java.util.Optional;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.ClusterFile;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;

/**
 * What a cluster.conf says.
 *
 * @param privacyLimit a warning, if fewer servers than the threshold could learn the key while it
 *     is made
 */
public record ClusterSummary(
    int bits,
    int threshold,
    List<Party> servers,
    List<Party> clients,
    String fingerprint,
    Optional<String> privacyLimit) {
  /** A server, or a client, which has no address. */
  public record Party(String name, String fingerprint, Optional<String> address) {
    @Override
    public String toString() {
      return name + address.map(where -> " at " + where).orElse("");
    }
  }

  /** Reads a file, or is empty if the file does not say that it is a cluster's configuration. */
  public static Optional<ClusterSummary> read(byte[] file) {
    return ClusterFile.matches(file) ? Optional.of(of(ClusterFile.read(file))) : Optional.empty();
  }

  static ClusterSummary of(Cluster cluster) {
    return new ClusterSummary(
        cluster.bits(),
        cluster.quorum().threshold(),
        cluster.servers().stream()
            .map(server -> party(server, Optional.of(cluster.address(server))))
            .toList(),
        cluster.clients().stream().map(client -> party(client, Optional.empty())).toList(),
        cluster.fingerprint().hex(),
        cluster.privacyLimit());
  }

  public List<String> serverNames() {
    return servers.stream().map(Party::name).toList();
  }

  /** As in "2 of 3". */
  public String quorum() {
    return threshold + " of " + servers.size();
  }

  private static Party party(PartyCertificate certificate, Optional<Address> address) {
    return new Party(
        certificate.name(), certificate.fingerprint().hex(), address.map(Address::toString));
  }
}
