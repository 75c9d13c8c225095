package org.kegver.protocols.internal.offload.server;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.offload.Call;

/** One call on its way through the workers, each of which takes an item at a time. */
final class QueuedCall {
  final Call.Complete call;
  final CompletableFuture<List<BigInteger>> answer = new CompletableFuture<>();

  /** How many items workers have taken. The queue's lock guards it. */
  int taken;

  private final BigInteger[] results;
  private final AtomicInteger unfinished;

  QueuedCall(Call.Complete call) {
    this.call = call;
    this.results = new BigInteger[call.size()];
    this.unfinished = new AtomicInteger(call.size());
  }

  int waiting() {
    return call.size() - taken;
  }

  /** The work of the items that wait. */
  long workLeft() {
    return IntStream.range(taken, call.size()).mapToLong(call::work).sum();
  }

  void finish(int item, BigInteger result) {
    results[item] = result;
    if (unfinished.decrementAndGet() == 0) {
      answer.complete(List.of(results));
    }
  }
}
