package org.kegver.protocols.internal.sharedkey.threshold;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.CallFailures;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** Reaches the servers of a shared key over gRPC. Nothing is dialled before the first question. */
final class ShareServerConnections implements ShareServers, AutoCloseable {
  /** A proof for a 4096-bit key has 68 KB. */
  private static final int MAX_ANSWER_BYTES = 128 << 10;

  private static final Duration DIALLING = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final List<ManagedChannel> channels = new ArrayList<>();

  ShareServerConnections(PartyIdentity identity, Cluster cluster) {
    this.cluster = cluster;
    for (PartyCertificate server : cluster.servers()) {
      channels.add(
          Rpc.client(identity, server, cluster.address(server))
              .maxInboundMessageSize(MAX_ANSWER_BYTES)
              .build());
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public CompletableFuture<Bytes> ask(int server, Bytes question) {
    ClientCall<Bytes, Bytes> call =
        Rpc.newCall(channels.get(server), ShareServer.ASK, CallOptions.DEFAULT);
    CompletableFuture<Bytes> answer = new CompletableFuture<>();
    ClientCalls.asyncUnaryCall(call, question, new Listener(cluster.address(server), answer));
    answer.whenComplete(
        (bytes, failure) -> {
          if (answer.isCancelled()) {
            call.cancel("no longer needed", null);
          }
        });
    return answer;
  }

  /** Dials the servers that are not connected, and gives them a moment to answer. */
  boolean reachesQuorum() {
    channels.forEach(ManagedChannel::resetConnectBackoff);
    long end = System.nanoTime() + DIALLING.toNanos();
    while (channels.stream().filter(ShareServerConnections::isReady).count()
        < cluster.quorum().threshold()) {
      if (System.nanoTime() - end > 0) {
        return false;
      }
      LockSupport.parkNanos(DIALLING.toNanos() / 50);
    }
    return true;
  }

  private static boolean isReady(ManagedChannel channel) {
    return channel.getState(true) == ConnectivityState.READY;
  }

  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
  }

  /** Completes the answer only when the call closes, so that no call is left open. */
  private static final class Listener implements StreamObserver<Bytes> {
    private final Address address;
    private final CompletableFuture<Bytes> answer;
    private Bytes received = Bytes.EMPTY;

    Listener(Address address, CompletableFuture<Bytes> answer) {
      this.address = address;
      this.answer = answer;
    }

    @Override
    public void onNext(Bytes message) {
      received = message;
    }

    @Override
    public void onCompleted() {
      answer.complete(received);
    }

    @Override
    public void onError(Throwable failure) {
      answer.completeExceptionally(
          new PeerException(
              "at " + address + " " + CallFailures.cause(Status.fromThrowable(failure))));
    }
  }
}
