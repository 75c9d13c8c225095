package org.kegver.protocols.internal.sharedkey.threshold;

import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.ByteMethods;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.RefusedCaller;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.base.Bytes;

/** A {@link ShareHolder} on the network. Only the cluster's clients get past the handshake. */
public final class ShareServer implements AutoCloseable {
  private static final String SERVICE = "kegver.shared.use.v1";
  static final MethodDescriptor<Bytes, Bytes> ASK = ByteMethods.unary(SERVICE, "Ask");

  private final ShareHolder holder;
  private final Server server;

  /** Returns once it listens. */
  public ShareServer(
      PartyIdentity identity,
      Cluster cluster,
      KeyShare share,
      Address listen,
      ShareHolder.Options settings) {
    SharedKey.requireFit(share.key(), cluster);
    if (cluster.indexOf(identity.certificate()) != share.server()) {
      throw new InputException("this is " + share + ", but the TLS key of " + identity.name());
    }
    if (cluster.clients().isEmpty()) {
      throw new InputException(
          "the cluster has no clients, so nobody could be answered; see `kegver shared init --help`");
    }
    for (PartyCertificate both :
        cluster.clients().stream().filter(cluster.servers()::contains).toList()) {
      settings
          .problems()
          .accept(both + " is a server and a client, so whoever steals that one machine can sign");
    }
    Set<String> clients =
        cluster.clients().stream().map(PartyCertificate::name).collect(Collectors.toSet());
    holder = new ShareHolder(share, clients, settings);
    ServerServiceDefinition service =
        ServerServiceDefinition.builder(SERVICE)
            .addMethod(ASK, ServerCalls.asyncUnaryCall(this::serve))
            .addMethod(EpochProbe.METHOD, EpochProbe.handler(() -> List.of(share)))
            .build();
    server =
        Rpc.start(
            Rpc.server(
                    identity,
                    listen,
                    cluster.clients(),
                    RefusedCaller.reporter(RefusedCaller.MAX_REPORTED, settings.problems()))
                .maxInboundMessageSize(ShareRequest.MAX_BYTES)
                .addService(service),
            listen);
  }

  public void await() throws InterruptedException {
    server.awaitTermination();
  }

  /** Returns once the port is free. */
  @Override
  public void close() {
    Rpc.awaitEnd(server.shutdownNow());
    holder.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void serve(Bytes question, StreamObserver<Bytes> out) {
    CompletableFuture<Bytes> answer = holder.answer(Rpc.caller().name(), question);
    ((ServerCallStreamObserver<Bytes>) out).setOnCancelHandler(() -> answer.cancel(false));
    answer.whenComplete(
        (bytes, failure) -> {
          if (failure == null) {
            out.onNext(bytes);
            out.onCompleted();
          } else {
            out.onError(
                Status.FAILED_PRECONDITION.withDescription(failure.getMessage()).asException());
          }
        });
  }
}
