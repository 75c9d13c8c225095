package org.kegver.protocols.internal.offload.client;

import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.Keys;
import org.kegver.protocols.internal.offload.OffloadMethod;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** A server on loopback that records all that it receives, and answers as it is told to. */
final class Impostor implements AutoCloseable {
  enum Manner {
    HONEST,
    /** The last result is right modulo p alone, which would factor n if it got out. */
    HALF_RIGHT,
    /** The last result is negated, which no test of a product or a square would always notice. */
    NEGATED,
    SHORT,
    OUT_OF_RANGE,
    TWICE,
    STALLED,
    /** Sends the right answer, and never ends the call. */
    UNFINISHED,
    BUSY
  }

  private static final PartyIdentity CLIENT = Keys.identity("client");

  final List<Bytes> received = new CopyOnWriteArrayList<>();
  final List<Call> calls = new CopyOnWriteArrayList<>();
  volatile Manner manner = Manner.HONEST;

  private final PartyIdentity identity;
  private final Server server;

  Impostor(String name) {
    identity = Keys.identity(name);
    ServerServiceDefinition.Builder service =
        ServerServiceDefinition.builder(OffloadMethod.SERVICE);
    for (OffloadMethod wire : OffloadMethod.values()) {
      service.addMethod(
          // Declared as a stream, or gRPC would keep it from answering twice.
          wire.method().toBuilder().setType(MethodDescriptor.MethodType.BIDI_STREAMING).build(),
          (exchange, headers) -> {
            received.add(Bytes.utf8(headers.toString()));
            exchange.request(1);
            return new ServerCall.Listener<Bytes>() {
              @Override
              public void onMessage(Bytes request) {
                received.add(request);
                answer(wire, request, exchange);
              }
            };
          });
    }
    Address any = new Address("127.0.0.1", 0);
    server =
        Rpc.start(
            Rpc.server(identity, any, List.of(CLIENT.certificate()), stranger -> {})
                .directExecutor()
                .addService(service.build()),
            any);
  }

  RemoteServer connect(Duration timeout) {
    Address address = new Address("127.0.0.1", server.getPort());
    return new RemoteServer(CLIENT, new ServerEndpoint(identity.certificate(), address), timeout);
  }

  void reset(Manner next) {
    received.clear();
    calls.clear();
    manner = next;
  }

  @Override
  public void close() {
    server.shutdownNow();
  }

  private void answer(OffloadMethod wire, Bytes request, ServerCall<Bytes, Bytes> out) {
    Call call;
    try {
      call = wire.readCall(request);
    } catch (FormatException e) {
      throw new AssertionError(e);
    }
    calls.add(call);
    Manner now = manner;
    if (now == Manner.BUSY) {
      out.close(Status.RESOURCE_EXHAUSTED.withDescription("the queue is full"), new Metadata());
    } else if (now != Manner.STALLED) {
      Bytes answer = results(call, now);
      out.sendHeaders(new Metadata());
      out.sendMessage(answer);
      if (now == Manner.TWICE) {
        out.sendMessage(answer);
      }
      if (now != Manner.UNFINISHED) {
        out.close(Status.OK, new Metadata());
      }
    }
  }

  private static Bytes results(Call call, Manner manner) {
    Call.Complete work =
        call instanceof Call.HeldKey held
            ? new Call.SentKey(Keys.KEY, held.values())
            : (Call.Complete) call;
    List<BigInteger> results =
        new ArrayList<>(IntStream.range(0, call.size()).mapToObj(work::compute).toList());
    BigInteger last = results.remove(call.size() - 1);
    switch (manner) {
      case HALF_RIGHT -> results.add(last.add(Keys.KEY.p()).mod(Keys.N));
      case NEGATED -> results.add(Keys.N.subtract(last));
      case OUT_OF_RANGE -> results.add(Keys.N);
      case SHORT -> {}
      default -> results.add(last);
    }
    return OffloadMethod.writeResults(call, results);
  }
}
