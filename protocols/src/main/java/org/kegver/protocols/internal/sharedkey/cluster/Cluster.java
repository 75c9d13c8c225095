package org.kegver.protocols.internal.sharedkey.cluster;

import java.math.BigInteger;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/**
 * The servers that hold a key between them, where they are, and who may use the key.
 *
 * @param clients those who may ask for signatures and decryptions
 */
public record Cluster(
    Map<PartyCertificate, Address> addresses,
    List<PartyCertificate> clients,
    int threshold,
    int bits) {
  /** The system property that allows keys which are too short for any real use. */
  public static final String TEST_SIZES = "kegver.shared.test-sizes";

  public static final int MAX_CLIENTS = 500;

  /**
   * Checks all that it is given. A server may be a client too.
   *
   * @throws InputException if these make no cluster
   */
  public Cluster {
    addresses = Map.copyOf(addresses);
    clients = byName(clients);
    int count = addresses.size();
    check(
        count >= Quorum.MIN_SERVERS && count <= Quorum.MAX_SERVERS,
        "a cluster has "
            + Quorum.MIN_SERVERS
            + " to "
            + Quorum.MAX_SERVERS
            + " servers, not "
            + count);
    check(
        threshold >= Quorum.MIN_THRESHOLD && threshold <= count,
        "the threshold must be at least "
            + Quorum.MIN_THRESHOLD
            + " and at most the number of servers, "
            + count
            + ", not "
            + threshold);
    check(
        List.of(2048, 3072, 4096).contains(bits)
            || (Boolean.getBoolean(TEST_SIZES) && List.of(512, 1024).contains(bits)),
        "a shared key has 2048, 3072 or 4096 bits, not " + bits);
    check(clients.size() <= MAX_CLIENTS, "a cluster has at most " + MAX_CLIENTS + " clients");
    requireDistinct(addresses, clients);
  }

  /** A cluster of servers at the addresses in their certificates. */
  public static Cluster of(
      List<PartyCertificate> servers, List<PartyCertificate> clients, int threshold, int bits) {
    Map<PartyCertificate, Address> addresses = new HashMap<>();
    for (PartyCertificate server : servers) {
      check(
          server.address().isPresent(),
          "the certificate of " + server + " has no address, so it is a client's, not a server's");
      check(
          addresses.put(server, server.address().orElseThrow()) == null,
          "the server " + server + " is given twice");
    }
    return new Cluster(addresses, clients, threshold, bits);
  }

  /** In the order of their names, which is the order of the quorum. */
  public List<PartyCertificate> servers() {
    return byName(addresses.keySet());
  }

  public List<String> names() {
    return servers().stream().map(PartyCertificate::name).toList();
  }

  public Quorum quorum() {
    return new Quorum(addresses.size(), threshold);
  }

  public Address address(PartyCertificate server) {
    return Objects.requireNonNull(addresses.get(server), "no such server");
  }

  public Address address(int server) {
    return address(servers().get(server));
  }

  /**
   * The server's index.
   *
   * @throws InputException if the certificate is not a server's
   */
  public int indexOf(PartyCertificate certificate) {
    check(
        servers().contains(certificate),
        names().contains(certificate.name())
            ? "the cluster has another certificate for "
                + certificate
                + " than the one in this folder"
            : certificate
                + " is not one of the cluster's servers, which are "
                + String.join(", ", names()));
    return servers().indexOf(certificate);
  }

  /** Hashes what the servers must agree on, but not addresses or clients, which may change. */
  public Bytes fingerprint() {
    FramedHash hash =
        FramedHash.label("shared cluster")
            .add(BigInteger.valueOf(threshold))
            .add(BigInteger.valueOf(bits));
    servers().forEach(server -> hash.add(server.der()));
    return hash.hash(32);
  }

  /** A warning, if fewer servers than the threshold could learn the key while it is being made. */
  public Optional<String> privacyLimit() {
    int enough = (servers().size() - 1) / 2 + 1;
    return servers().size() < 3 || threshold <= enough
        ? Optional.empty()
        : Optional.of(
            "It takes "
                + threshold
                + " servers to use the key, but any "
                + enough
                + " that pool what they see while it is being made can work it out.");
  }

  private static void requireDistinct(
      Map<PartyCertificate, Address> addresses, List<PartyCertificate> clients) {
    List<PartyCertificate> servers = byName(addresses.keySet());
    check(Set.copyOf(clients).size() == clients.size(), "a client is given twice");
    Set<String> names = new HashSet<>();
    Set<Bytes> keys = new HashSet<>();
    for (PartyCertificate certificate :
        Stream.concat(servers.stream(), clients.stream()).distinct().toList()) {
      check(
          names.add(certificate.name().toLowerCase(Locale.ROOT)),
          "two different certificates have the name " + certificate);
      check(
          keys.add(Bytes.of(certificate.x509().getPublicKey().getEncoded())),
          certificate + " has the same TLS key as another party");
    }
    Set<Address> taken = new HashSet<>();
    for (PartyCertificate server : servers) {
      check(
          taken.add(addresses.get(server)),
          "two servers have the address " + addresses.get(server));
    }
  }

  private static List<PartyCertificate> byName(Collection<PartyCertificate> certificates) {
    return certificates.stream().sorted(Comparator.comparing(PartyCertificate::name)).toList();
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new InputException(otherwise);
    }
  }
}
