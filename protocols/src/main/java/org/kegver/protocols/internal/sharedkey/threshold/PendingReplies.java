package org.kegver.protocols.internal.sharedkey.threshold;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** Questions to several servers at once, whose replies are taken as they come until a deadline. */
final class PendingReplies implements AutoCloseable {
  record Reply(int server, Bytes answer) {}

  private record Outcome(int server, @Nullable Bytes answer, @Nullable Throwable failure) {}

  private final long deadline;
  private final Map<Integer, CompletableFuture<Bytes>> open = new HashMap<>();
  private final BlockingQueue<Outcome> arrived = new LinkedBlockingQueue<>();
  private final Map<Integer, String> failures = new TreeMap<>();

  /** The deadline is a value of {@link System#nanoTime}. */
  PendingReplies(long deadline) {
    this.deadline = deadline;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  void expect(int server, CompletableFuture<Bytes> call) {
    open.put(server, call);
    call.whenComplete((answer, failure) -> arrived.add(new Outcome(server, answer, failure)));
  }

  /** The next answer; empty once all have answered or failed, or the time is up. */
  Optional<Reply> next() {
    while (!open.isEmpty()) {
      Outcome outcome = await();
      if (outcome == null) {
        open.keySet().forEach(server -> failures.put(server, "did not answer in time"));
        break;
      }
      open.remove(outcome.server());
      if (outcome.answer() != null) {
        return Optional.of(new Reply(outcome.server(), outcome.answer()));
      }
      failures.put(
          outcome.server(), String.valueOf(Objects.requireNonNull(outcome.failure()).getMessage()));
    }
    return Optional.empty();
  }

  /** For each server known to have failed, a clause that follows its name. */
  Map<Integer, String> failures() {
    return new TreeMap<>(failures);
  }

  @Override
  public void close() {
    open.values().forEach(call -> call.cancel(false));
  }

  private @Nullable Outcome await() {
    try {
      return arrived.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PeerException("the wait for the servers was interrupted");
    }
  }
}
