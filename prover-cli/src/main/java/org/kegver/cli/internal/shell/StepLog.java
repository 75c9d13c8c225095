package org.kegver.cli.internal.shell;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;

/** Writes progress for a log: a line for each step, and now and then one for a long step. */
final class StepLog implements Consumer<String> {
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private final Consumer<String> lines;
  private final InstantSource clock;
  private String step = "";
  private Instant writtenAt = Instant.MIN;

  StepLog(Consumer<String> lines, InstantSource clock) {
    this.lines = lines;
    this.clock = clock;
  }

  /** Statuses that differ only in their numbers belong to one step. */
  @Override
  public synchronized void accept(String status) {
    String words = status.replaceAll("[0-9][0-9,]*", "");
    Instant now = clock.instant();
    if (!words.equals(step) || !now.isBefore(writtenAt.plus(INTERVAL))) {
      lines.accept(status);
      step = words;
      writtenAt = now;
    }
  }
}
