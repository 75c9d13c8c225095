package org.kegver.web.internal.ledger;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.springframework.dao.CannotAcquireLockException;

/**
 * The writes of this instance that wait for the ledger, in order. One thread at a time leads: it
 * runs its own write, and may take waiting ones into the same transaction. The others wait here, so
 * that they do not each hold a pooled connection.
 */
final class WriteQueue {
  private final Queue<QueuedWrite<?>> waiting = new ArrayDeque<>();
  private boolean hasLeader;

  /**
   * Returns true if the caller now leads, and must call {@link #handOver}. Returns false once
   * another thread has settled the write. The patience bounds the whole wait for either to begin,
   * whereas PostgreSQL's lock_timeout alone would add up over queued writers.
   */
  boolean enter(QueuedWrite<?> write, Duration patience) {
    CompletableFuture<Boolean> leads = write.leads();
    join(write);
    try {
      leads.get(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException late) {
      // Whether the write has begun meanwhile can be told only under the queue's lock.
    }
    if (withdraw(write)) {
      throw notBegun();
    }
    // A write that has begun may be committed, so its thread must stay to learn the outcome.
    if (!leads.join()) {
      return false;
    }
    // An interrupt would close H2's file under the whole group.
    if (Thread.currentThread().isInterrupted()) {
      handOver();
      throw notBegun();
    }
    return true;
  }

  /** Gives the leader the next write, which the leader must settle. */
  synchronized Optional<QueuedWrite<?>> take() {
    return Optional.ofNullable(waiting.poll());
  }

  /** Makes the next write's thread the leader. */
  synchronized void handOver() {
    Optional<QueuedWrite<?>> next = take();
    hasLeader = next.isPresent();
    next.ifPresent(write -> write.leads().complete(true));
  }

  synchronized int size() {
    return waiting.size();
  }

  private synchronized void join(QueuedWrite<?> write) {
    waiting.add(write);
    if (!hasLeader) {
      handOver();
    }
  }

  private synchronized boolean withdraw(QueuedWrite<?> write) {
    return waiting.remove(write);
  }

  private static CannotAcquireLockException notBegun() {
    return new CannotAcquireLockException("the writers ahead have not finished");
  }
}
