package org.kegver.web.internal.ledger;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One write, and its outcome. The leader's thread fills that in, and completing {@link #leads}
 * publishes it to the thread that waits.
 */
final class QueuedWrite<T> {
  private final Function<LockedHead, T> work;
  private final CompletableFuture<Boolean> leads = new CompletableFuture<>();
  private @Nullable T result;
  private @Nullable Throwable failure;

  QueuedWrite(Function<LockedHead, T> work) {
    this.work = work;
  }

  /** Becomes true when this write's thread is to lead, or false when a leader has settled it. */
  CompletableFuture<Boolean> leads() {
    return leads;
  }

  void run(LockedHead head) {
    result = Objects.requireNonNull(work.apply(head));
  }

  /** The cause replaces a result, and also a refusal, which may rest on rows that are now lost. */
  void fail(Throwable cause) {
    failure = cause;
  }

  /** Wakes the write's thread. Call it only once the group is durable, or has failed. */
  void settle() {
    leads.complete(false);
  }

  T outcome() {
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    if (failure != null) {
      throw new IllegalStateException(failure);
    }
    return Objects.requireNonNull(result);
  }
}
