package org.kegver.cli.internal.shell;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One line on a terminal that says what is going on, and is gone when the work is done. */
public final class ProgressLine implements AutoCloseable {
  private static final long INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);

  private final PrintWriter err;
  private final boolean visible;
  private final Consumer<String> otherwise;
  private int width;
  private long shownAt;

  /** If the line is not visible, each status goes to {@code otherwise}. */
  ProgressLine(PrintWriter err, boolean visible, Consumer<String> otherwise) {
    this.otherwise = otherwise;
    this.err = err;
    this.visible = visible;
  }

  public synchronized void show(String status) {
    if (visible) {
      err.print("\r" + status + " ".repeat(Math.max(0, width - status.length())));
      err.flush();
      width = status.length();
      shownAt = System.nanoTime();
    } else {
      otherwise.accept(status);
    }
  }

  /** As {@link #show}, but at most ten times a second. */
  public synchronized void update(String status) {
    if (width == 0 || System.nanoTime() - shownAt >= INTERVAL) {
      show(status);
    }
  }

  @Override
  public void close() {
    clear();
  }

  public synchronized void clear() {
    if (width > 0) {
      err.print("\r" + " ".repeat(width) + "\r");
      err.flush();
      width = 0;
    }
  }
}
