package org.kegver.cli.internal.verify;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Works on all cores, and hands over results in order with only a few waiting in memory. */
public final class InOrder {
  private static final int AHEAD_PER_CORE = 8;

  private InOrder() {}

  public static <T, R> void map(Iterator<T> items, Function<T, R> work, Consumer<R> results) {
    int cores = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(cores);
    try {
      Deque<CompletableFuture<R>> running = new ArrayDeque<>();
      while (items.hasNext() || !running.isEmpty()) {
        if (items.hasNext() && running.size() < AHEAD_PER_CORE * cores) {
          T item = items.next();
          running.add(CompletableFuture.supplyAsync(() -> work.apply(item), pool));
        } else {
          results.accept(running.remove().join());
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }
}
