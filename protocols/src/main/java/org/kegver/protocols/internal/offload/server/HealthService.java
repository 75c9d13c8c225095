package org.kegver.protocols.internal.offload.server;

import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.HashMap;
import java.util.Map;
import org.kegver.protocols.internal.offload.Health;
import org.kegver.sibling.base.Bytes;

/** Answers gRPC's health checks: SERVING, until the server begins to stop. */
final class HealthService {
  /** Each with whether it asked about us. */
  private final Map<StreamObserver<Bytes>, Boolean> watchers = new HashMap<>();

  private Bytes status = Health.SERVING;

  ServerServiceDefinition definition() {
    return ServerServiceDefinition.builder(Health.SERVICE)
        .addMethod(Health.CHECK, ServerCalls.asyncUnaryCall(this::check))
        .addMethod(Health.WATCH, ServerCalls.asyncServerStreamingCall(this::watch))
        .build();
  }

  /** Tells the watchers, and ends their calls, which would keep the server from stopping. */
  synchronized void stop() {
    status = Health.NOT_SERVING;
    Map.copyOf(watchers)
        .forEach(
            (out, aboutUs) -> {
              if (aboutUs) {
                out.onNext(status);
              }
              out.onCompleted();
            });
    watchers.clear();
  }

  private synchronized void check(Bytes request, StreamObserver<Bytes> out) {
    if (Health.isAboutUs(request)) {
      out.onNext(status);
      out.onCompleted();
    } else {
      out.onError(Status.NOT_FOUND.withDescription("there is no such service").asException());
    }
  }

  private synchronized void watch(Bytes request, StreamObserver<Bytes> out) {
    ((ServerCallStreamObserver<Bytes>) out).setOnCancelHandler(() -> forget(out));
    watchers.put(out, Health.isAboutUs(request));
    out.onNext(Health.isAboutUs(request) ? status : Health.SERVICE_UNKNOWN);
  }

  private synchronized void forget(StreamObserver<Bytes> out) {
    watchers.remove(out);
  }
}
