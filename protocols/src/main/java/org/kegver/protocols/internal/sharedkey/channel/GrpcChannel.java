package org.kegver.protocols.internal.sharedkey.channel;

import io.grpc.Deadline;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCalls;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.RefusedCaller;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/**
 * A {@link Channel} between the servers of a cluster. Each listens and dials, so of each pair only
 * one need be able to reach the other.
 */
public final class GrpcChannel implements Channel {
  /** How long closing waits for the peers to confirm that all has arrived. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final long LOOK_MILLIS = 200;
  private static final int STRANGERS_NAMED = 5;

  private final List<String> names;
  private final int self;
  private final Map<Integer, PeerConnector> peers = new TreeMap<>();
  private final List<String> strangers = new CopyOnWriteArrayList<>();
  private final Semaphore news = new Semaphore(0);
  private final Server server;
  private final Object closer = new Object();
  private boolean closed;

  private GrpcChannel(
      PartyIdentity identity,
      Map<PartyCertificate, Address> addresses,
      List<ServerServiceDefinition> others,
      Optional<Address> listen,
      Deadline deadline) {
    List<PartyCertificate> parties =
        addresses.keySet().stream().sorted(Comparator.comparing(PartyCertificate::name)).toList();
    List<Address> places = parties.stream().map(addresses::get).toList();
    names = parties.stream().map(PartyCertificate::name).toList();
    self = parties.indexOf(identity.certificate());
    for (int i = 0; i < names.size(); i++) {
      if (i != self) {
        peers.put(
            i, new PeerConnector(identity, parties.get(i), places.get(i), deadline, news::release));
      }
    }
    Address address = listen.orElseGet(() -> places.get(self).toListenOn());
    ServerServiceDefinition service =
        ServerServiceDefinition.builder(ChannelFrame.SERVICE)
            .addMethod(
                ChannelFrame.METHOD,
                ServerCalls.asyncBidiStreamingCall(
                    call -> peer(parties.indexOf(Rpc.caller())).answer(call)))
            .build();
    server =
        Rpc.start(
            Rpc.server(
                    identity,
                    address,
                    peers.keySet().stream().map(parties::get).toList(),
                    RefusedCaller.reporter(STRANGERS_NAMED, strangers::add))
                .directExecutor()
                .maxInboundMessageSize(ChannelFrame.MAX_BYTES)
                .addService(service)
                .addServices(others),
            address);
  }

  /**
   * Listens, dials, and returns once there is a link to every other server.
   *
   * @param listen where to listen, if not as {@link Address#toListenOn} says
   * @param status gets a printable clause, on this thread, when there is news during the wait
   * @throws PeerException if a server is still missing after the wait
   * @throws org.kegver.InputException if the port is busy, or this is not one of the servers
   */
  public static Channel open(
      PartyIdentity identity,
      Cluster cluster,
      Optional<Address> listen,
      Duration wait,
      Consumer<String> status) {
    cluster.indexOf(identity.certificate());
    return open(identity, cluster.addresses(), List.of(), listen, wait, status);
  }

  /** As above, for any parties that include this one. The port also offers the other services. */
  public static Channel open(
      PartyIdentity identity,
      Map<PartyCertificate, Address> parties,
      List<ServerServiceDefinition> others,
      Optional<Address> listen,
      Duration wait,
      Consumer<String> status) {
    Deadline deadline = Deadline.after(wait.toMillis(), TimeUnit.MILLISECONDS);
    GrpcChannel channel = new GrpcChannel(identity, parties, others, listen, deadline);
    boolean complete = false;
    try {
      channel.peers.values().forEach(PeerConnector::startSearching);
      channel.awaitPeers(deadline, wait, status);
      channel.peers.values().forEach(PeerConnector::stopSearching);
      complete = true;
      return channel;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PeerException("the wait for the other servers was interrupted");
    } finally {
      if (!complete) {
        channel.drop();
      }
    }
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public int self() {
    return self;
  }

  @Override
  public void send(int peer, Bytes message) {
    if (message.length() > MESSAGE_BYTES) {
      throw new IllegalArgumentException("a message of " + message.length() + " bytes is too long");
    }
    link(peer).send(message);
  }

  @Override
  public Bytes receive(int peer, Duration patience) {
    try {
      return link(peer).receive(names.get(peer), patience);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PeerException("the wait for " + names.get(peer) + " was interrupted");
    }
  }

  @Override
  public void close() {
    synchronized (closer) {
      if (closed) {
        return;
      }
      closed = true;
      List<PeerCall> links = peers.keySet().stream().map(this::link).toList();
      links.forEach(PeerCall::beginClosing);
      Deadline deadline = Deadline.after(GRACE.toMillis(), TimeUnit.MILLISECONDS);
      try {
        for (PeerCall link : links) {
          link.awaitEnd(deadline);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } finally {
        drop();
      }
    }
  }

  private void awaitPeers(Deadline deadline, Duration wait, Consumer<String> status)
      throws InterruptedException {
    List<PeerConnector> told = List.of();
    int strangersTold = 0;
    while (true) {
      List<PeerConnector> missing =
          peers.values().stream().filter(peer -> !peer.isLinked()).toList();
      if (missing.isEmpty()) {
        return;
      }
      if (deadline.isExpired()) {
        Stream<String> refused = strangers.stream().map(clause -> "this server " + clause);
        throw new PeerException(
            "not all servers came within "
                + PeerCall.words(wait)
                + ": "
                + Stream.concat(missing.stream().map(PeerConnector::absence), refused)
                    .collect(Collectors.joining("; ")));
      }
      if (!missing.equals(told)) {
        status.accept(
            "waiting for "
                + missing.stream().map(PeerConnector::name).collect(Collectors.joining(", ")));
        told = missing;
      }
      while (strangersTold < strangers.size()) {
        status.accept(strangers.get(strangersTold++));
      }
      if (news.tryAcquire(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
        news.drainPermits();
      }
    }
  }

  /** Ends all links and frees the port before returning, so that the next command can use it. */
  private void drop() {
    peers.values().forEach(PeerConnector::drop);
    Rpc.awaitEnd(server.shutdownNow());
  }

  private PeerConnector peer(int index) {
    PeerConnector peer = peers.get(index);
    if (peer == null) {
      throw new IllegalArgumentException("party " + index + " is not a peer");
    }
    return peer;
  }

  private PeerCall link(int index) {
    return peer(index).link().orElseThrow();
  }
}
