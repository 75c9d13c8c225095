package org.kegver.protocols.internal.offload.server;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

final class QueueWorkers implements AutoCloseable {
  private final FairQueue queue;
  private final OffloadMetrics metrics;
  private final List<Thread> threads = new ArrayList<>();

  QueueWorkers(FairQueue queue, OffloadMetrics metrics, int count) {
    this.queue = queue;
    this.metrics = metrics;
    for (int i = 0; i < count; i++) {
      Thread thread = new Thread(this::work, "kegver-worker-" + i);
      thread.setDaemon(true);
      threads.add(thread);
    }
  }

  void start() {
    threads.forEach(Thread::start);
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
  }

  private void work() {
    try {
      while (!Thread.currentThread().isInterrupted()) {
        compute(queue.take());
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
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
