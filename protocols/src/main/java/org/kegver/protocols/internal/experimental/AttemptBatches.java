package org.kegver.protocols.internal.experimental;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.sibling.failure.CheatingException;

/** Sends attempts to the servers in batches. No server ever sees another's exponents. */
record AttemptBatches(
    List<? extends CryptoServer> servers, BlindingMethod method, Supplier<Attempt> attempts) {
  /** On average half of the last batch is wasted, so a batch is a small part of the search. */
  private static final int BATCHES_EXPECTED = 10;

  private static final int MAX_BATCH =
      CallLimits.MAX_LENGTH / BlindingMethod.OneServer.PAPERS_DIGITS;

  /** Above this size, one attempt can cost a slow server half a second of the call's deadline. */
  private static final int LONG_MODULUS = 4096;

  /** The limit is per server, since the one-server method has a longer exponent and modulus. */
  private static final int MAX_BATCH_IF_LONG = 4;

  int size() {
    int longBatch = MAX_BATCH_IF_LONG * method.servers();
    int most = method.modulusBits() > LONG_MODULUS ? longBatch : MAX_BATCH;
    return (int) Math.min(Math.ceil(method.expectedAttempts() / BATCHES_EXPECTED), most);
  }

  /** Asks all servers at once. If one fails, the other's work is cancelled. */
  List<Attempt.Answered> next() {
    List<Attempt> batch = Stream.generate(attempts).limit(size()).toList();
    List<CompletableFuture<List<BigInteger>>> calls = new ArrayList<>();
    try {
      for (int i = 0; i < servers.size(); i++) {
        calls.add(servers.get(i).askPatiently(call(batch, i)));
      }
      List<List<BigInteger>> answers = calls.stream().map(CryptoServer::await).toList();
      return IntStream.range(0, batch.size())
          .mapToObj(i -> new Attempt.Answered(batch.get(i), parts(answers, i, batch.size())))
          .toList();
    } finally {
      calls.forEach(call -> call.cancel(false));
    }
  }

  private static Call call(List<Attempt> batch, int server) {
    return new Call.MultiPowers(
        batch.stream().flatMap(attempt -> attempt.questions(server).stream()).toList());
  }

  /** Splits each server's answer into {@code count} equal parts, and takes the given part. */
  private static List<List<BigInteger>> parts(List<List<BigInteger>> answers, int part, int count) {
    return answers.stream()
        .map(all -> all.subList(part * all.size() / count, (part + 1) * all.size() / count))
        .toList();
  }

  /** Recomputes the powers, and throws a CheatingException that names each wrong server. */
  void audit(Attempt.Answered answered) {
    List<String> liars =
        IntStream.range(0, servers.size())
            .filter(i -> !answered.attempt().isRight(i, answered.powers().get(i)))
            .mapToObj(i -> servers.get(i).name())
            .toList();
    if (!liars.isEmpty()) {
      throw new CheatingException(liars, String.join(" and ", liars) + " gave a wrong power");
    }
  }
}
