package org.kegver.ca.ejbca;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.kegver.ca.Decision;

/**
 * The last decision of each thread. EJBCA runs both hooks of an enrollment on one thread, so
 * concurrent ones cannot meet here. But threads are pooled and nothing says when an enrollment
 * ends, so a note may be left from an earlier one: notes expire, and their number is bounded.
 */
final class HandOver {
  static final int CAPACITY = 1024;
  static final Duration LIFETIME = Duration.ofMinutes(1);

  /**
   * A decision that allowed an enrollment.
   *
   * @param request what the processor saw, until the extension has taken the note up
   */
  record Note(
      Optional<String> profile,
      Optional<String> username,
      Decision decision,
      Optional<byte[]> request) {}

  private record Dated(Note note, long nanos) {}

  private final LongSupplier nanoTime;
  private final Map<Thread, Dated> notes = new LinkedHashMap<>();

  HandOver(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  synchronized void put(Note note) {
    clear();
    notes.put(Thread.currentThread(), new Dated(note, nanoTime.getAsLong()));
    // The oldest are first.
    var oldest = notes.values().iterator();
    while (oldest.hasNext() && (isExpired(oldest.next()) || notes.size() > CAPACITY)) {
      oldest.remove();
    }
  }

  synchronized Optional<Note> get() {
    return Optional.ofNullable(notes.get(Thread.currentThread()))
        .filter(dated -> !isExpired(dated))
        .map(Dated::note);
  }

  /** Drops the request from this thread's note, which keeps its age. */
  synchronized void markTakenUp() {
    notes.computeIfPresent(
        Thread.currentThread(),
        (thread, dated) -> {
          Note note = dated.note();
          return new Dated(
              new Note(note.profile(), note.username(), note.decision(), Optional.empty()),
              dated.nanos());
        });
  }

  synchronized void clear() {
    notes.remove(Thread.currentThread());
  }

  synchronized int size() {
    return notes.size();
  }

  private boolean isExpired(Dated dated) {
    return nanoTime.getAsLong() - dated.nanos() > LIFETIME.toNanos();
  }
}
