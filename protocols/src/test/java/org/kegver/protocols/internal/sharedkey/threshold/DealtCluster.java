package org.kegver.protocols.internal.sharedkey.threshold;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.kegver.protocols.internal.sharedkey.ceremony.FolderStore;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/** The folders of a dealt 2048-bit key and of one client, and its servers in this process. */
public final class DealtCluster implements AutoCloseable {
  private final Path root;
  private final Dealer dealer;
  private final Cluster cluster;
  private final List<PartyIdentity> identities = new ArrayList<>();
  private final Map<Integer, ShareServer> running = new HashMap<>();
  private final List<String> problems = new CopyOnWriteArrayList<>();

  /** Makes the folders s0, s1, … and client, and starts no server. */
  public DealtCluster(Path root, int threshold, int servers) throws IOException {
    this(
        root,
        Dealer.deal(2048, threshold, servers),
        identity("client", Optional.empty()),
        Map.of());
  }

  private DealtCluster(Path root, Dealer dealer, PartyIdentity client, Map<String, Address> kept)
      throws IOException {
    this.root = root;
    this.dealer = dealer;
    List<ServerSocket> ports = new ArrayList<>();
    for (String name : dealer.key().servers()) {
      ServerSocket port = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
      ports.add(port);
      Address free = new Address("127.0.0.1", port.getLocalPort());
      identities.add(identity(name, Optional.of(kept.getOrDefault(name, free))));
    }
    for (ServerSocket port : ports) {
      port.close();
    }
    this.cluster =
        Cluster.of(
            identities.stream().map(PartyIdentity::certificate).toList(),
            List.of(client.certificate()),
            dealer.key().threshold(),
            2048);
    for (int i = 0; i < identities.size(); i++) {
      FolderStore store = new FolderStore(makeFolder(identities.get(i)), null, new SecureRandom());
      store.prepare(dealer.share(i));
      store.commit();
    }
    makeClientFolder(client);
  }

  /** The next epoch, below another root, with new TLS keys and ports and the same client. */
  public DealtCluster reshared(Path to, int threshold, int servers) throws IOException {
    PartyIdentity client = new SharedKeyFolder(client()).identity();
    return new DealtCluster(to, dealer.reshared(threshold, servers), client, Map.of());
  }

  /** The next epoch of the same servers at the same ports. */
  public DealtCluster refreshed(Path to) throws IOException {
    Map<String, Address> kept = new HashMap<>();
    cluster.addresses().forEach((server, address) -> kept.put(server.name(), address));
    Dealer next = dealer.reshared(cluster.threshold(), identities.size());
    return new DealtCluster(to, next, new SharedKeyFolder(client()).identity(), kept);
  }

  public String fingerprint() {
    return cluster.fingerprint().hex();
  }

  public Dealer dealer() {
    return dealer;
  }

  public Path client() {
    return root.resolve("client");
  }

  /** The folder of a party that has the public files, but is in no server's list. */
  public Path stranger(String name) {
    return makeClientFolder(identity(name, Optional.empty())).path();
  }

  public Address address(int server) {
    return cluster.address(server);
  }

  public Path logFile(int server) {
    return root.resolve("s" + server).resolve("requests.jsonl");
  }

  /** What the servers have told their operators. */
  public List<String> problems() {
    return problems;
  }

  /** Leaves exactly these servers running. They decrypt too. */
  public DealtCluster run(Integer... servers) {
    for (int i = 0; i < identities.size(); i++) {
      if (!List.of(servers).contains(i)) {
        Optional.ofNullable(running.remove(i)).ifPresent(ShareServer::close);
      } else if (!running.containsKey(i)) {
        start(dealer.share(i));
      }
    }
    return this;
  }

  /** Starts one more server, all of whose pieces are off by one. */
  public void startLiar(int server) {
    List<BigInteger> pieces =
        dealer.share(server).pieces().stream().map(piece -> piece.add(BigInteger.ONE)).toList();
    start(new KeyShare(dealer.key(), server, pieces));
  }

  @Override
  public void close() {
    run();
  }

  /** Starts one more server with this share, under the cluster's TLS key. */
  public void start(KeyShare share) {
    int i = share.server();
    var settings = new ShareHolder.Options(logFile(i), true, Clock.systemUTC(), problems::add);
    running.put(i, new ShareServer(identities.get(i), cluster, share, address(i), settings));
  }

  /** A client gets copies of a server's public files. */
  private SharedKeyFolder makeClientFolder(PartyIdentity identity) {
    SharedKeyFolder from = new SharedKeyFolder(root.resolve(identities.get(0).name()));
    SharedKeyFolder to = makeFolder(identity);
    try {
      Files.copy(from.sharedPublicFile(), to.sharedPublicFile());
      Files.copy(from.publicFile(), to.publicFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return to;
  }

  private SharedKeyFolder makeFolder(PartyIdentity identity) {
    SharedKeyFolder folder = new SharedKeyFolder(root.resolve(identity.name()));
    folder.create(identity);
    folder.create(cluster);
    return folder;
  }

  private static PartyIdentity identity(String name, Optional<Address> address) {
    return PartyIdentity.generate(name, address, Clock.systemUTC(), new SecureRandom());
  }
}
