package org.kegver.protocols.internal.sharedkey.reshare;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.ByteMethods;
import org.kegver.protocols.internal.transport.tls.CallFailures;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * Trades the signatures of a run with its other participants, after the run itself has ended. The
 * signatures are public and prove themselves, so a peer's word counts for nothing here.
 */
final class SignatureExchange {
  /**
   * What one pass over the peers has shown.
   *
   * @param notStored whether a new server has said that it did not store its share
   * @param absences a clause for each peer that did not answer
   */
  record Pass(boolean notStored, List<String> absences) {}

  private static final String SERVICE = "kegver.shared.reshare.v1";
  private static final MethodDescriptor<Bytes, Bytes> STORED = ByteMethods.unary(SERVICE, "Stored");
  private static final int HASH_BYTES = 32;
  private static final int MAX_MESSAGE_BYTES = 1024;
  private static final int CALL_SECONDS = 5;

  private record Message(Bytes statementHash, List<Bytes> signatures) {
    Bytes encode() {
      MessageWriter out = new MessageWriter().fixed(statementHash).small(signatures.size());
      signatures.forEach(out::bytes);
      return out.toBytes();
    }

    static Message decode(Bytes message) throws FormatException {
      return MessageReader.whole(
          message,
          in ->
              new Message(
                  in.fixed(HASH_BYTES),
                  in.list(
                      in.small(Quorum.MAX_SERVERS + 1),
                      item -> item.bytes(ResharingRecord.MAX_SIGNATURE_BYTES))));
    }
  }

  private final EpochStore store;

  /** By statement, the peers that have been shown every signature, or have shown them. */
  private final Map<Bytes, Set<PartyCertificate>> informed = new ConcurrentHashMap<>();

  SignatureExchange(EpochStore store) {
    this.store = store;
  }

  ServerServiceDefinition service() {
    return ServerServiceDefinition.builder(SERVICE)
        .addMethod(STORED, ServerCalls.asyncUnaryCall(this::answer))
        .build();
  }

  /** The peers of the run that may still lack a signature. */
  private Map<PartyCertificate, Address> uninformed(PartyIdentity own, ResharingRecord run) {
    Map<PartyCertificate, Address> peers = store.participants(run.plan());
    peers.remove(own.certificate());
    peers.keySet().removeAll(informedOf(run.statement().sha256()));
    return peers;
  }

  /** Calls those peers, all at once, and stores what they show. */
  Pass callPeers(PartyIdentity own, ResharingRecord run) throws InterruptedException {
    Bytes hash = run.statement().sha256();
    ResharingRecord known = store.merge(hash, List.of()).orElse(run);
    Bytes request = new Message(hash, known.signatures()).encode();
    Map<PartyCertificate, CompletableFuture<Bytes>> calls = new HashMap<>();
    uninformed(own, run)
        .forEach((peer, address) -> calls.put(peer, call(own, peer, address, request)));
    boolean notStored = false;
    List<String> absences = new ArrayList<>();
    for (Map.Entry<PartyCertificate, CompletableFuture<Bytes>> call : calls.entrySet()) {
      PartyCertificate peer = call.getKey();
      try {
        List<Bytes> shown = Message.decode(call.getValue().get()).signatures();
        store.merge(hash, shown);
        notStored |= shown.isEmpty() && run.plan().to().servers().contains(peer);
        if (known.isComplete() || !(shown.isEmpty() || shown.contains(Bytes.EMPTY))) {
          informedOf(hash).add(peer);
        }
      } catch (ExecutionException e) {
        absences.add(peer + " " + Objects.requireNonNullElse(e.getCause(), e).getMessage());
      } catch (FormatException e) {
        absences.add(peer + " sent a malformed answer");
      }
    }
    return new Pass(notStored, absences.stream().sorted().toList());
  }

  private void answer(Bytes request, StreamObserver<Bytes> out) {
    try {
      Message shown = Message.decode(request);
      Optional<ResharingRecord> known = store.merge(shown.statementHash(), shown.signatures());
      out.onNext(
          new Message(
                  shown.statementHash(), known.map(ResharingRecord::signatures).orElse(List.of()))
              .encode());
      out.onCompleted();
      if (known.filter(ResharingRecord::isComplete).isPresent()) {
        informedOf(shown.statementHash()).add(Rpc.caller());
      }
    } catch (FormatException e) {
      out.onError(Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asException());
    } catch (InputException e) {
      out.onError(Status.FAILED_PRECONDITION.withDescription("it cannot write").asException());
    }
  }

  private Set<PartyCertificate> informedOf(Bytes statementHash) {
    return informed.computeIfAbsent(statementHash, hash -> ConcurrentHashMap.newKeySet());
  }

  private static CompletableFuture<Bytes> call(
      PartyIdentity own, PartyCertificate peer, Address address, Bytes request) {
    ManagedChannel client =
        Rpc.clientNaming(own, peer, address).maxInboundMessageSize(MAX_MESSAGE_BYTES).build();
    CompletableFuture<Bytes> answer = new CompletableFuture<>();
    Rpc.ask(
        client,
        STORED,
        CallOptions.DEFAULT.withDeadlineAfter(CALL_SECONDS, TimeUnit.SECONDS),
        request,
        answer,
        (status, replies) -> {
          client.shutdownNow();
          if (status.isOk()) {
            answer.complete(Bytes.concat(replies));
          } else {
            answer.completeExceptionally(
                new PeerException("at " + address + " " + CallFailures.cause(status)));
          }
        });
    return answer;
  }
}
