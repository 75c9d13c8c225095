package org.kegver.cli.internal.verify;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Works on all cores, and hands over results in order with only a few waiting in memory. */
public final class OrderedWorkers {
  private static final int AHEAD_PER_CORE = 8;

  /** Produces items one by one, as it reads them. */
  public interface Source<T> {
    void forEach(Consumer<T> sink);
  }

  private OrderedWorkers() {}

  /** Only {@code work} runs in the pool. The source and the results use the caller's thread. */
  public static <T, R> void map(Source<T> items, Function<T, R> work, Consumer<R> results) {
    int cores = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(cores);
    try {
      Deque<CompletableFuture<R>> running = new ArrayDeque<>();
      items.forEach(
          item -> {
            running.add(CompletableFuture.supplyAsync(() -> work.apply(item), pool));
            if (running.size() >= AHEAD_PER_CORE * cores) {
              results.accept(running.remove().join());
            }
          });
      running.forEach(last -> results.accept(last.join()));
    } finally {
      pool.shutdownNow();
    }
  }
}
