package org.kegver.protocols.internal.sharedkey.channel;

import io.grpc.CallOptions;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.base.Bytes;

/** Dials another server and answers its calls, until the two have agreed on one link. */
final class PeerConnector {
  /** The leader lets the follower dial first, which usually saves a second TLS handshake. */
  private static final long HEAD_START_MILLIS = 1500;

  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  private final PartyIdentity self;
  private final PartyCertificate certificate;
  private final Address address;
  private final boolean leader;
  private final Runnable changed;
  private final Thread dialler;

  private volatile String cause = "did not answer";
  private volatile boolean searching = true;
  private volatile @Nullable PeerCall link;

  /** Runs {@code changed} when a link is found. */
  PeerConnector(
      PartyIdentity self,
      PartyCertificate certificate,
      Address address,
      Deadline deadline,
      Runnable changed) {
    this.self = self;
    this.certificate = certificate;
    this.address = address;
    this.leader = self.name().compareTo(certificate.name()) < 0;
    this.changed = changed;
    this.dialler = new Thread(() -> dialUntil(deadline), "kegver-dial-" + certificate.name());
    dialler.setDaemon(true);
  }

  String name() {
    return certificate.name();
  }

  void startSearching() {
    dialler.start();
  }

  /** Stops looking for links. After this call, the current link is never replaced. */
  synchronized void stopSearching() {
    searching = false;
  }

  /** Ends the link at once, and any attempt at one. */
  void drop() {
    stopSearching();
    link().ifPresent(found -> found.end("was dropped by this side"));
    dialler.interrupt();
  }

  Optional<PeerCall> link() {
    return Optional.ofNullable(link);
  }

  boolean isLinked() {
    return link().filter(found -> !found.isSpent()).isPresent();
  }

  /** A clause for a server that is missing. */
  String absence() {
    return name() + " at " + address + " " + cause;
  }

  StreamObserver<Bytes> answer(StreamObserver<Bytes> call) {
    PeerCall offered = new PeerCall(leader, this::adopt);
    offered.accept((ServerCallStreamObserver<Bytes>) call);
    // Refuse late calls, or a peer could make us buffer a partial message on any number of them.
    if (!searching) {
      offered.end("has another connection to this server");
    }
    offered.start();
    return offered;
  }

  /** Takes the link unless one is live, so that a server restarted during the wait can rejoin. */
  private synchronized boolean adopt(PeerCall offered) {
    if (!searching || isLinked()) {
      return false;
    }
    link = offered;
    changed.run();
    return true;
  }

  private void dialUntil(Deadline deadline) {
    try {
      if (leader) {
        Thread.sleep(
            Math.max(
                0, Math.min(HEAD_START_MILLIS, deadline.timeRemaining(TimeUnit.MILLISECONDS) / 4)));
      }
      long pause = FIRST_PAUSE_MILLIS;
      while (searching && !deadline.isExpired()) {
        if (!isLinked()) {
          dial();
        }
        Thread.sleep(pause);
        pause = Math.min(LONGEST_PAUSE_MILLIS, pause + pause / 10);
      }
    } catch (InterruptedException dropped) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns when the attempt has failed, or the link that it made is over. */
  private void dial() throws InterruptedException {
    // Each attempt uses a new client, since gRPC's own back-off would grow ever longer.
    ManagedChannel client =
        Rpc.client(self, certificate, address)
            .directExecutor()
            .maxInboundMessageSize(ChannelFrame.MAX_BYTES)
            .build();
    try {
      PeerCall offered = new PeerCall(leader, this::adopt);
      synchronized (offered) {
        ClientCalls.asyncBidiStreamingCall(
            client.newCall(ChannelFrame.METHOD, CallOptions.DEFAULT), offered);
        offered.start();
      }
      offered.awaitEnd(Deadline.after(Long.MAX_VALUE, TimeUnit.NANOSECONDS));
      offered.cause().ifPresent(why -> cause = why);
    } finally {
      client.shutdownNow();
    }
  }
}
