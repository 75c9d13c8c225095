package org.kegver.ca.ejbca;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.kegver.ca.Decision;

/**
 * The last decision of each thread. EJBCA runs both hooks of an enrollment on one thread, so
 * concurrent ones cannot meet here. But threads are pooled and nothing says when an enrollment
 * ends, so a note may be left from an earlier one: notes expire, and their number is bounded.
 */
final class ThreadDecisions {
  static final int CAPACITY = 1024;
  static final Duration LIFETIME = Duration.ofMinutes(1);

  /** A decision that allowed an enrollment, with the data that identifies that enrollment. */
  sealed interface Note {}

  /** The note that the processor leaves for the extension's first call. */
  record Processed(RequestMessage message, Optional<String> profile, Decision decision)
      implements Note {
    /** Reads the username late, since EJBCA may generate one after the processor has run. */
    boolean isAbout(EndEntityInformation user) {
      return Objects.equals(message.getUsername(), user.getUsername());
    }
  }

  /** The extension's own note, for when EJBCA calls it again after a serial number collision. */
  record Answered(EndEntityInformation user, Decision decision) implements Note {
    /** EJBCA passes one object to all calls for a certificate, and loads it anew for the next. */
    @SuppressWarnings("ReferenceEquality")
    boolean isAbout(EndEntityInformation asked) {
      return asked == user;
    }
  }

  private record Dated(Note note, long nanos) {}

  private final LongSupplier nanoTime;
  private final Map<Thread, Dated> notes = new LinkedHashMap<>();

  ThreadDecisions(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  synchronized void put(Note note) {
    clear();
    notes.put(Thread.currentThread(), new Dated(note, nanoTime.getAsLong()));
    // The map keeps insertion order, so the oldest notes come first.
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
