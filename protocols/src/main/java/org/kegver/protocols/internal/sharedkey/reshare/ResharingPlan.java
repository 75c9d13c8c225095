package org.kegver.protocols.internal.sharedkey.reshare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.proof.FramedHash;

/**
 * The terms of one resharing, which every operator approves by their fingerprint.
 *
 * @param key the public file of the old epoch
 * @param from the old servers; its clients play no part
 * @param to the new servers, and the clients of any server that has no list of its own yet
 * @param dealers the old servers that take part with their shares, in the order of their names
 */
public record ResharingPlan(SharedPublicKey key, Cluster from, Cluster to, List<String> dealers) {
  /**
   * Checks all that it is given.
   *
   * @throws InputException if these make no plan
   */
  public ResharingPlan {
    dealers = dealers.stream().distinct().sorted().toList();
    check(
        key.servers().equals(from.names()) && key.quorum().equals(from.quorum()),
        "the key's public file and the old cluster name other servers or another threshold");
    for (String dealer : dealers) {
      check(
          from.names().contains(dealer),
          "the dealer %s is not one of the old servers, which are %s"
              .formatted(Text.quote(dealer), String.join(", ", from.names())));
    }
    check(
        dealers.size() >= key.threshold(),
        "it takes %s old servers with their shares as dealers, and the plan has %s; name them with --dealers"
            .formatted(key.threshold(), dealers.size()));
    requireFreshKeys(from, to);
    Set<Address> taken = new HashSet<>(to.addresses().values());
    for (PartyCertificate leaving : leaving(from, to, dealers)) {
      check(
          taken.add(from.address(leaving)),
          "%s leaves as a dealer, so no new server can have its address %s yet"
              .formatted(leaving, from.address(leaving)));
    }
  }

  /** Whoever stole a share also has that server's TLS key, and could take its new share with it. */
  static void requireFreshKeys(Cluster from, Cluster to) {
    for (PartyCertificate server : to.servers()) {
      check(
          from.servers().stream().noneMatch(server::hasKeyOf),
          "the new certificate of %s has an old TLS key; `kegver shared reshare --new-key` makes a fresh one"
              .formatted(server));
    }
  }

  public Bytes fingerprint() {
    return FramedHash.label("shared/resharing-plan").add(ResharingCodec.encode(this)).hash(32);
  }

  /** The dealers that get no new share. They take part under their old TLS keys. */
  public List<PartyCertificate> leaving() {
    return leaving(from, to, dealers);
  }

  /**
   * The new cluster as a server with this configuration sees it. Each server has its own clients
   * and its own ways to reach the others, and a plan changes neither.
   */
  Cluster adaptedTo(Cluster own) {
    Map<PartyCertificate, Address> addresses = new HashMap<>(to.addresses());
    for (PartyCertificate old : own.servers()) {
      successor(old)
          .filter(next -> next.address().equals(old.address()))
          .ifPresent(next -> addresses.put(next, own.address(old)));
    }
    List<PartyCertificate> clients = new ArrayList<>();
    for (PartyCertificate client : own.clients()) {
      if (own.servers().contains(client)) {
        successor(client).ifPresent(clients::add);
      } else {
        clients.add(client);
      }
    }
    return new Cluster(addresses, clients, to.threshold(), to.bits());
  }

  private Optional<PartyCertificate> successor(PartyCertificate old) {
    return to.servers().stream().filter(next -> next.name().equals(old.name())).findFirst();
  }

  private static List<PartyCertificate> leaving(Cluster from, Cluster to, List<String> dealers) {
    return from.servers().stream()
        .filter(old -> dealers.contains(old.name()) && !to.names().contains(old.name()))
        .toList();
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new InputException(otherwise);
    }
  }
}
