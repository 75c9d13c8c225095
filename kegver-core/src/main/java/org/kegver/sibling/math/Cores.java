package org.kegver.sibling.math;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** How many cores share a list of tasks. */
public enum Cores {
  ONE,
  ALL;

  public int count() {
    return this == ONE ? 1 : Runtime.getRuntime().availableProcessors();
  }

  /**
   * The results of the tasks 0, 1 and so on. A core that is free takes the next task. A parallel
   * stream would deal them out in a few large parts, and leave a core idle at the end.
   */
  public <T> List<T> map(int tasks, IntFunction<T> task) {
    AtomicInteger next = new AtomicInteger();
    AtomicReferenceArray<T> results = new AtomicReferenceArray<>(tasks);
    IntStream.range(0, Math.min(tasks, count()))
        .parallel()
        .forEach(
            core -> {
              for (int i = next.getAndIncrement(); i < tasks; i = next.getAndIncrement()) {
                results.set(i, task.apply(i));
              }
            });
    return IntStream.range(0, tasks).mapToObj(results::get).toList();
  }
}
