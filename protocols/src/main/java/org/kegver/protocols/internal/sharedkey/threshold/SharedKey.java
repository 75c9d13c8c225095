package org.kegver.protocols.internal.sharedkey.threshold;

import java.time.Duration;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/** A shared key as one of the cluster's clients uses it. Safe across threads. */
public final class SharedKey implements AutoCloseable {
  public static final int DEFAULT_TIMEOUT_SECONDS = 15;

  private final ShareServerConnections connections;
  private final Combiner combiner;

  private SharedKey(ShareServerConnections connections, Combiner combiner) {
    this.connections = connections;
    this.combiner = combiner;
  }

  /**
   * Reads a client's folder, and asks no server yet.
   *
   * @param timeout how long to wait for answers
   * @param warnings gets a clause for each server that was wrong, where the others were enough
   */
  public static SharedKey open(
      SharedKeyFolder folder, Duration timeout, Consumer<String> warnings) {
    PartyIdentity identity = folder.identity();
    Cluster cluster = folder.cluster();
    SharedPublicKey key = folder.publicKey();
    requireFit(key, cluster);
    // The servers' own client lists decide, and this copy may be older, so refuse only a server.
    if (cluster.servers().contains(identity.certificate())
        && !cluster.clients().contains(identity.certificate())) {
      throw new InputException(
          "%s is the folder of the server %s, and servers answer only clients; give a client's"
              .formatted(folder, identity.name()));
    }
    ShareServerConnections connections = new ShareServerConnections(identity, cluster);
    try {
      return new SharedKey(connections, new Combiner(key, connections, timeout, warnings));
    } catch (InputException e) {
      connections.close();
      throw e.in(folder.sharedPublicFile().toString());
    }
  }

  /** The longest that one operation waits for servers, proofs included. */
  public static Duration longestWait(Duration timeout) {
    return timeout.multipliedBy(1 + Combiner.PROOF_PATIENCE);
  }

  public PrivateOperation operation() {
    return combiner;
  }

  /** Whether enough servers are connected. This asks them nothing, and waits a second at most. */
  public boolean isReachable() {
    return connections.reachesQuorum();
  }

  @Override
  public void close() {
    connections.close();
  }

  static void requireFit(SharedPublicKey key, Cluster cluster) {
    if (!key.servers().equals(cluster.names()) || !key.quorum().equals(cluster.quorum())) {
      throw new InputException(
          "the key is held by %s among %s, but the cluster is %s among %s"
              .formatted(key.quorum(), key.servers(), cluster.quorum(), cluster.names()));
    }
  }
}
