package org.kegver.protocols.internal.sharedkey.threshold;

import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.tls.CallFailures;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** A shared key as one of the cluster's clients uses it. Safe across threads. */
public final class SharedKey implements AutoCloseable {
  public static final int DEFAULT_TIMEOUT_SECONDS = 15;

  /** A proof for a 4096-bit key has 68 KB. */
  private static final int MAX_ANSWER_BYTES = 128 << 10;

  private static final Duration DIALLING = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final Combiner combiner;
  private final List<ManagedChannel> channels = new ArrayList<>();

  /**
   * Reads a client's folder, and asks no server yet.
   *
   * @param timeout how long to wait for answers
   * @param warnings gets a clause for each server that was wrong, where the others were enough
   */
  public SharedKey(SharedKeyFolder folder, Duration timeout, Consumer<String> warnings) {
    PartyIdentity identity = folder.identity();
    cluster = folder.cluster();
    SharedPublicKey key = folder.publicKey();
    requireFit(key, cluster);
    // The servers' own client lists decide, and this copy may be older, so refuse only a server.
    if (cluster.servers().contains(identity.certificate())
        && !cluster.clients().contains(identity.certificate())) {
      throw new InputException(
          "%s is the folder of the server %s, and servers answer only clients; give a client's"
              .formatted(folder, identity.name()));
    }
    try {
      combiner = new Combiner(key, this::ask, timeout, warnings);
    } catch (InputException e) {
      throw e.in(folder.sharedPublicFile().toString());
    }
    for (PartyCertificate server : cluster.servers()) {
      channels.add(
          Rpc.client(identity, server, cluster.address(server))
              .maxInboundMessageSize(MAX_ANSWER_BYTES)
              .build());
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
    channels.forEach(ManagedChannel::resetConnectBackoff);
    long end = System.nanoTime() + DIALLING.toNanos();
    while (channels.stream()
            .filter(channel -> channel.getState(true) == ConnectivityState.READY)
            .count()
        < cluster.quorum().threshold()) {
      if (System.nanoTime() - end > 0) {
        return false;
      }
      LockSupport.parkNanos(DIALLING.toNanos() / 50);
    }
    return true;
  }

  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
  }

  static void requireFit(SharedPublicKey key, Cluster cluster) {
    if (!key.servers().equals(cluster.names()) || !key.quorum().equals(cluster.quorum())) {
      throw new InputException(
          "the key is held by %s among %s, but the cluster is %s among %s"
              .formatted(key.quorum(), key.servers(), cluster.quorum(), cluster.names()));
    }
  }

  private CompletableFuture<Bytes> ask(int server, Bytes question) {
    CompletableFuture<Bytes> answer = new CompletableFuture<>();
    Rpc.ask(
        channels.get(server),
        ShareServer.ASK,
        CallOptions.DEFAULT,
        question,
        answer,
        (status, replies) -> {
          if (status.isOk() && replies.size() <= 1) {
            answer.complete(Bytes.concat(replies));
          } else {
            String cause = status.isOk() ? "failed: it answered twice" : CallFailures.cause(status);
            answer.completeExceptionally(
                new PeerException("at " + cluster.address(server) + " " + cause));
          }
        });
    return answer;
  }
}
