package org.kegver.protocols.internal.offload;

import io.grpc.CallOptions;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageReader.Decoder;
import org.kegver.protocols.internal.transport.tls.ByteMethods;
import org.kegver.protocols.internal.transport.tls.CallFailures;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * A crypto server over gRPC. Nothing is dialled before the first call. Futures complete on a
 * network thread, so do no work in their callbacks.
 */
public final class RemoteServer implements CryptoServer {
  public static final int DEFAULT_TIMEOUT_SECONDS = 15;
  public static final int MAX_TIMEOUT_SECONDS = 3600;

  public static final MethodDescriptor<Bytes, Bytes> HEALTH_CHECK =
      ByteMethods.unary("grpc.health.v1.Health", "Check");

  /** The encoded SERVING reply. Loading protobuf to parse it would cost a command over 100 ms. */
  public static final Bytes SERVING = Bytes.fromHex("0801");

  private static final int MAX_ANSWER_BYTES =
      CallLimits.MAX_LENGTH * CallLimits.MAX_BITS / Byte.SIZE;

  /** How long to wait before a busy server is asked again. */
  private static final int PAUSE_MILLIS = 200;

  private record Question<T>(
      MethodDescriptor<Bytes, Bytes> method,
      Bytes request,
      Decoder<T> reader,
      boolean patient,
      Deadline deadline) {}

  private final ServerEndpoint endpoint;
  private final Duration timeout;
  private final ManagedChannel channel;

  /** The timeout is the deadline of each call, which the server is told too. */
  public RemoteServer(PartyIdentity client, ServerEndpoint endpoint, Duration timeout) {
    this.endpoint = endpoint;
    this.timeout = timeout;
    this.channel =
        Rpc.client(client, endpoint.certificate(), endpoint.address())
            .maxInboundMessageSize(MAX_ANSWER_BYTES)
            .directExecutor()
            .build();
  }

  @Override
  public String name() {
    return endpoint.certificate().name();
  }

  @Override
  public int largestModulus() {
    return query(OffloadMethod.MAX_MODULUS, in -> in.number(CallLimits.MAX_BITS));
  }

  @Override
  public CompletableFuture<List<BigInteger>> ask(Call call) {
    return compute(call, false);
  }

  @Override
  public CompletableFuture<List<BigInteger>> askPatiently(Call call) {
    return compute(call, true);
  }

  /** The answer to gRPC's health check, whose empty request asks about the whole server. */
  public boolean isServing() {
    return query(HEALTH_CHECK, in -> in.rest().equals(SERVING));
  }

  /** The server's metrics in Prometheus's format. Escape this untrusted text before printing. */
  public String metrics() {
    return query(
        OffloadMethod.METRICS, in -> new String(in.rest().toArray(), StandardCharsets.UTF_8));
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }

  private <T> T query(MethodDescriptor<Bytes, Bytes> method, Decoder<T> reader) {
    return CryptoServer.await(call(method, Bytes.EMPTY, reader, false));
  }

  private CompletableFuture<List<BigInteger>> compute(Call call, boolean patient) {
    return call(
        OffloadMethod.of(call).method(),
        OffloadMethod.writeCall(call),
        in -> OffloadMethod.readResults(call, in.rest()),
        patient);
  }

  private <T> CompletableFuture<T> call(
      MethodDescriptor<Bytes, Bytes> method, Bytes request, Decoder<T> reader, boolean patient) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    Deadline deadline = Deadline.after(timeout.toNanos(), TimeUnit.NANOSECONDS);
    attempt(new Question<>(method, request, reader, patient, deadline), answer);
    return answer;
  }

  private <T> void attempt(Question<T> question, CompletableFuture<T> answer) {
    if (!answer.isDone()) {
      CallOptions options = CallOptions.DEFAULT.withDeadline(question.deadline);
      Rpc.ask(
          channel,
          question.method,
          options,
          question.request,
          answer,
          (status, replies) -> ended(question, answer, status, replies));
    }
  }

  private <T> void ended(
      Question<T> question, CompletableFuture<T> answer, Status status, List<Bytes> replies) {
    if (question.patient
        && status.getCode() == Status.Code.RESOURCE_EXHAUSTED
        && question.deadline.timeRemaining(TimeUnit.MILLISECONDS) > 2 * PAUSE_MILLIS) {
      CompletableFuture.delayedExecutor(PAUSE_MILLIS, TimeUnit.MILLISECONDS)
          .execute(() -> attempt(question, answer));
      return;
    }
    if (!status.isOk()) {
      answer.completeExceptionally(new PeerException(endpoint + " " + CallFailures.cause(status)));
      return;
    }
    try {
      FormatException.require(replies.size() <= 1, "another follows it");
      answer.complete(MessageReader.whole(Bytes.concat(replies), question.reader));
    } catch (FormatException e) {
      answer.completeExceptionally(
          new CheatingException(
              List.of(name()), name() + " gave a malformed answer: " + e.getMessage()));
    }
  }
}
