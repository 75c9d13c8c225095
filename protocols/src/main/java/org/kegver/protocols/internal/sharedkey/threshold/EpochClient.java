package org.kegver.protocols.internal.sharedkey.threshold;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.tls.CallFailures;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.protocols.sibling.status.ClusterStatus.Server;
import org.kegver.protocols.sibling.status.ClusterStatus.State;
import org.kegver.sibling.base.Bytes;

/** A client's connections to the servers of one epoch, and what it last heard from each. */
final class EpochClient {
  /** A proof for a 4096-bit key has 68 KB. */
  private static final int MAX_ANSWER_BYTES = 128 << 10;

  private static final String ANSWERS = "answers";

  private final ClientFiles files;
  private final Cluster cluster;
  private final Combiner combiner;
  private final List<ManagedChannel> channels = new ArrayList<>();
  private final List<Server> heard = new CopyOnWriteArrayList<>();

  /** Asks no server yet. */
  EpochClient(
      SharedKeyFolder folder,
      PartyIdentity identity,
      ClientFiles files,
      Duration timeout,
      Consumer<String> warnings) {
    this.files = files;
    this.cluster = files.cluster();
    // The servers' own client lists decide, and this copy may be older, so refuse only a server.
    if (cluster.servers().contains(identity.certificate())
        && !cluster.clients().contains(identity.certificate())) {
      throw new InputException(
          "%s is the folder of the server %s, and servers answer only clients; give a client's"
              .formatted(folder, identity.name()));
    }
    try {
      combiner = new Combiner(files.key(), this::ask, timeout, warnings);
    } catch (InputException e) {
      throw e.in(folder.sharedPublicFile().toString());
    }
    for (PartyCertificate server : cluster.servers()) {
      String address = cluster.address(server).toString();
      heard.add(new Server(server.name(), address, State.NO_ANSWER, "has not answered yet"));
      channels.add(
          Rpc.clientNaming(identity, server, cluster.address(server))
              .maxInboundMessageSize(MAX_ANSWER_BYTES)
              .build());
    }
  }

  ClientFiles files() {
    return files;
  }

  PrivateOperation operation() {
    return combiner;
  }

  /** What the last answers showed. This asks nobody. */
  ClusterStatus status() {
    String epoch = PublicKeyCodec.epoch(files.key()).hex();
    return new ClusterStatus(epoch, cluster.threshold(), heard, Optional.empty());
  }

  /** Asks every server for its epoch. Each answer shows in {@link #status} as soon as it comes. */
  ClusterStatus probe(Duration limit) {
    try (PendingReplies round = askForEpochs(limit)) {
      while (round.next().isPresent()) {
        // The call itself has recorded the answer.
      }
      round.failures().forEach((server, why) -> hear(server, State.NO_ANSWER, why));
    }
    return status();
  }

  /** Whether enough servers answer now. This waits for no more than those. */
  boolean hasEnough(Duration limit) {
    int answering = 0;
    try (PendingReplies round = askForEpochs(limit)) {
      for (var reply = round.next(); reply.isPresent(); reply = round.next()) {
        boolean answers = heard.get(reply.orElseThrow().server()).state() == State.ANSWERS;
        if (answers && ++answering == cluster.threshold()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Lets the calls that have begun finish. */
  void retire() {
    channels.forEach(ManagedChannel::shutdown);
  }

  void close() {
    channels.forEach(ManagedChannel::shutdownNow);
  }

  private PendingReplies askForEpochs(Duration limit) {
    PendingReplies round = new PendingReplies(System.nanoTime() + limit.toNanos());
    for (int i = 0; i < channels.size(); i++) {
      int server = i;
      round.expect(
          server,
          call(
              server,
              EpochProbe.METHOD,
              Bytes.EMPTY,
              (status, reply) -> {
                hearEpochs(server, status, reply);
                return reply;
              }));
    }
    return round;
  }

  private void hearEpochs(int server, Status status, Bytes reply) {
    if (status.isOk()) {
      if (EpochProbe.lists(reply, files.key(), server)) {
        hear(server, State.ANSWERS, ANSWERS);
      } else {
        hear(server, State.OTHER_EPOCH, "holds a share of another epoch than the client's");
      }
    } else if (status.getCode() == Status.Code.UNIMPLEMENTED) {
      // A server of 0.1.0 lacks the call. It has the pinned TLS key, which a resharing replaces.
      hear(server, State.ANSWERS, "answers, but its version cannot name its epoch");
    } else if (CallFailures.showedOtherCertificateOf(status, heard.get(server).name())) {
      hear(server, State.OTHER_EPOCH, "shows another certificate, as in another epoch");
    } else {
      hear(server, State.NO_ANSWER, CallFailures.cause(status));
    }
  }

  private CompletableFuture<Bytes> ask(int server, Bytes question) {
    return call(
        server,
        ShareServer.ASK,
        question,
        (status, reply) -> {
          if (!status.isOk()) {
            throw new PeerException(
                "at " + cluster.address(server) + " " + CallFailures.cause(status));
          }
          if (heard.get(server).state() != State.ANSWERS) {
            hear(server, State.ANSWERS, ANSWERS);
          }
          return reply;
        });
  }

  /** The result is what {@code ended} returns or throws. It is not called once cancelled. */
  private CompletableFuture<Bytes> call(
      int server,
      MethodDescriptor<Bytes, Bytes> method,
      Bytes request,
      BiFunction<Status, Bytes, Bytes> ended) {
    CompletableFuture<Bytes> answer = new CompletableFuture<>();
    Rpc.ask(
        channels.get(server),
        method,
        CallOptions.DEFAULT,
        request,
        answer,
        (status, replies) -> {
          if (answer.isDone()) {
            return;
          }
          try {
            if (replies.size() > 1) {
              throw new PeerException("failed: it answered twice");
            }
            answer.complete(ended.apply(status, Bytes.concat(replies)));
          } catch (PeerException e) {
            answer.completeExceptionally(e);
          }
        });
    return answer;
  }

  private void hear(int server, State state, String detail) {
    Server before = heard.get(server);
    heard.set(server, new Server(before.name(), before.address(), state, detail));
  }
}
