package org.kegver.protocols.internal.sharedkey.run;

import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The threads over which a party spreads the powers of one round. */
public final class RoundThreads implements AutoCloseable {
  private final ForkJoinPool pool;

  public RoundThreads(int threads) {
    this.pool = new ForkJoinPool(threads);
  }

  /** The results for 0 to count − 1, in order. The work must draw no coins. */
  public <T> List<T> map(int count, IntFunction<T> work) {
    return begin(count, work).get();
  }

  /** Like {@link #map}, but runs in the background until the caller asks for the results. */
  public <T> Supplier<List<T>> begin(int count, IntFunction<T> work) {
    // A parallel stream runs in the pool that it is started from.
    return pool.submit(() -> IntStream.range(0, count).parallel().mapToObj(work).toList())::join;
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
