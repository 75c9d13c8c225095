package org.kegver.protocols.internal.sharedkey.threshold;

import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

/** A {@link ShareHolder} on the network. It answers only the cluster's clients. */
public final class ShareServer implements AutoCloseable {
  /** One share, with the TLS key, the cluster and the address that its clients know. */
  public record Epoch(PartyIdentity identity, Cluster cluster, KeyShare share, Address listen) {
    public Epoch {
      SharedKey.requireFit(share.key(), cluster);
      if (cluster.indexOf(identity.certificate()) != share.server()) {
        throw new InputException("this is " + share + ", but the TLS key of " + identity.name());
      }
    }
  }

  private static final String SERVICE = "kegver.shared.use.v1";
  static final MethodDescriptor<Bytes, Bytes> ASK = ByteMethods.unary(SERVICE, "Ask");

  private final Set<PartyCertificate> clients = new HashSet<>();
  private final ShareHolder holder;
  private final List<Server> listeners = new ArrayList<>();

  /** Returns once it listens. */
  public ShareServer(
      PartyIdentity identity,
      Cluster cluster,
      KeyShare share,
      Address listen,
      ShareHolder.Options settings) {
    this(List.of(new Epoch(identity, cluster, share, listen)), settings, List.of(), List.of());
  }

  /**
   * Serves each epoch under its own TLS key. A caller that names no certificate is shown that of
   * the first epoch at the address.
   *
   * @param peers get past the handshake too, but only to the other services
   */
  public ShareServer(
      List<Epoch> epochs,
      ShareHolder.Options settings,
      List<PartyCertificate> peers,
      List<ServerServiceDefinition> others) {
    epochs.forEach(epoch -> clients.addAll(epoch.cluster().clients()));
    if (clients.isEmpty()) {
      throw new InputException(
          "the cluster has no clients, so nobody could be answered; see `kegver shared init --help`");
    }
    for (PartyCertificate both :
        epochs.get(0).cluster().servers().stream().filter(clients::contains).toList()) {
      settings
          .problems()
          .accept(both + " is a server and a client, so whoever steals that one machine can sign");
    }
    List<KeyShare> shares = epochs.stream().map(Epoch::share).toList();
    holder =
        new ShareHolder(
            shares,
            clients.stream().map(PartyCertificate::name).collect(Collectors.toSet()),
            settings);
    ServerServiceDefinition service =
        ServerServiceDefinition.builder(SERVICE)
            .addMethod(ASK, ServerCalls.asyncUnaryCall(this::serve))
            .addMethod(EpochProbe.METHOD, EpochProbe.handler(() -> shares))
            .build();
    List<PartyCertificate> trusted = Stream.concat(clients.stream(), peers.stream()).toList();
    Consumer<RefusedCaller> strangers =
        RefusedCaller.reporter(RefusedCaller.MAX_REPORTED, settings.problems());
    for (Address listen : epochs.stream().map(Epoch::listen).distinct().toList()) {
      List<PartyIdentity> identities =
          epochs.stream()
              .sorted(Comparator.comparing(epoch -> !epoch.listen().equals(listen)))
              .map(Epoch::identity)
              .toList();
      try {
        listeners.add(
            Rpc.start(
                Rpc.server(identities, listen, trusted, strangers)
                    .maxInboundMessageSize(ShareRequest.MAX_BYTES)
                    .addService(ServerInterceptors.intercept(service, new ClientsOnly(clients)))
                    .addServices(others),
                listen));
      } catch (InputException e) {
        if (listeners.isEmpty()) {
          throw e;
        }
        // The first listener serves every epoch, and may itself be what holds this port.
        settings.problems().accept(e.getMessage());
      }
    }
  }

  public void await() throws InterruptedException {
    listeners.get(0).awaitTermination();
  }

  /** Returns once the ports are free. */
  @Override
  public void close() {
    listeners.forEach(listener -> Rpc.awaitEnd(listener.shutdownNow()));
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

  /** A name is not enough here, since a server that has left may share it with a later client. */
  private record ClientsOnly(Set<PartyCertificate> clients) implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
      if (clients.contains(Rpc.caller())) {
        return next.startCall(call, headers);
      }
      call.close(Status.UNAUTHENTICATED, new Metadata());
      return new ServerCall.Listener<>() {};
    }
  }
}
