package org.kegver.protocols.internal.offload.server;

import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.math.BigInteger;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.OffloadMethod;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** Queues each request, and answers it once computed. Only {@link #work} blocks or computes. */
record OffloadService(
    OffloadServerSettings settings,
    ClientAccess access,
    FairQueue queue,
    OffloadMetrics metrics,
    Consumer<String> problems) {

  ServerServiceDefinition definition() {
    ServerServiceDefinition.Builder service =
        ServerServiceDefinition.builder(OffloadMethod.SERVICE);
    for (OffloadMethod kind : OffloadMethod.values()) {
      service.addMethod(
          kind.method(), ServerCalls.asyncUnaryCall((request, out) -> serve(kind, request, out)));
    }
    tell(
        service,
        OffloadMethod.MAX_MODULUS,
        () -> new MessageWriter().number(settings.maxBits()).toBytes());
    tell(service, OffloadMethod.METRICS, () -> Bytes.utf8(metricsText()));
    return service.build();
  }

  /** A worker's loop, which computes one item at a time until its thread is interrupted. */
  void work() {
    try {
      while (!Thread.currentThread().isInterrupted()) {
        compute(queue.take());
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  String metricsText() {
    return metrics.text(settings, queue.waiting());
  }

  private static void tell(
      ServerServiceDefinition.Builder service,
      MethodDescriptor<Bytes, Bytes> method,
      Supplier<Bytes> answer) {
    service.addMethod(
        method,
        ServerCalls.asyncUnaryCall(
            (request, out) -> {
              out.onNext(answer.get());
              out.onCompleted();
            }));
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void serve(OffloadMethod kind, Bytes request, StreamObserver<Bytes> out) {
    long start = System.nanoTime();
    PartyCertificate client = Rpc.caller();
    QueuedCall job;
    try {
      job = new QueuedCall(read(kind, request, client));
      // gRPC calls this when the client cancels, when its deadline passes, and when it is gone.
      ((ServerCallStreamObserver<Bytes>) out).setOnCancelHandler(() -> job.answer.cancel(false));
      queue.offer(client.name(), job);
    } catch (StatusException refusal) {
      metrics.ended(kind, refusal.getStatus().getCode(), System.nanoTime() - start);
      out.onError(refusal);
      return;
    }
    job.answer.whenComplete(
        (results, failure) -> {
          if (failure == null) {
            metrics.ended(kind, Status.Code.OK, System.nanoTime() - start);
            out.onNext(OffloadMethod.writeResults(job.call, results));
            out.onCompleted();
          } else {
            queue.withdraw(client.name(), job);
            Status status = status(kind, client, failure);
            metrics.ended(kind, status.getCode(), System.nanoTime() - start);
            out.onError(status.asException());
          }
        });
  }

  private Call.Complete read(OffloadMethod kind, Bytes request, PartyCertificate client)
      throws StatusException {
    Call call;
    try {
      call = kind.readCall(request);
    } catch (FormatException e) {
      throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asException();
    }
    for (int item = 0; item < call.size(); item++) {
      if (call.modulus(item).bitLength() > settings.maxBits()) {
        throw Status.INVALID_ARGUMENT
            .withDescription("a modulus has at most " + settings.maxBits() + " bits here")
            .asException();
      }
    }
    if (!(call instanceof Call.HeldKey held)) {
      return (Call.Complete) call;
    }
    Status denied = Status.PERMISSION_DENIED.withDescription("it holds no such key for " + client);
    return new Call.SentKey(
        access.key(held.publicKey(), client).orElseThrow(denied::asException), held.values());
  }

  private Status status(OffloadMethod kind, PartyCertificate client, Throwable failure) {
    if (failure instanceof CancellationException) {
      return Status.CANCELLED;
    }
    if (failure instanceof CrtKey.Fault) {
      // A client may send a bad key, but a held key was tested on loading, so suspect the machine.
      if (kind == OffloadMethod.HELD_KEY_ARRAY) {
        problems.accept(failure.getMessage() + "; this machine may be faulty");
      }
      return Status.DATA_LOSS.withDescription(failure.getMessage());
    }
    problems.accept("a call of " + client + " failed with " + failure.getClass().getName());
    return Status.INTERNAL.withDescription("it could not compute");
  }

  private void compute(FairQueue.Item item) {
    long start = System.nanoTime();
    try {
      BigInteger result = item.job().call.compute(item.index());
      metrics.computed(System.nanoTime() - start);
      item.job().finish(item.index(), result);
    } catch (RuntimeException | OutOfMemoryError e) {
      item.job().answer.completeExceptionally(e);
    }
  }
}
