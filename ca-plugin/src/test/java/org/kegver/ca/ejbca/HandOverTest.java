package org.kegver.ca.ejbca;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class HandOverTest {
  private static final HandOver.Note NOTE = new HandOver.Answered(Fakes.user("web"), null);

  // Close to the end of the range, where System.nanoTime may be too.
  private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1);
  private final HandOver handOver = new HandOver(nanos::get);

  @Test
  void aNoteIsSeenOnlyByItsOwnThread() throws InterruptedException {
    putFromANewThread();

    assertThat(handOver.size()).isOne();
    assertThat(handOver.get()).isEmpty();
  }

  @Test
  void aThreadHasOneNote() {
    HandOver.Note later = new HandOver.Answered(Fakes.user("mail"), null);
    handOver.put(NOTE);
    handOver.put(later);

    assertThat(handOver.get()).containsSame(later);
    assertThat(handOver.size()).isOne();
  }

  @Test
  void aNoteLastsForItsLifetimeAndNoLonger() {
    handOver.put(NOTE);

    nanos.addAndGet(HandOver.LIFETIME.toNanos());
    assertThat(handOver.get()).containsSame(NOTE);
    nanos.incrementAndGet();
    assertThat(handOver.get()).isEmpty();
  }

  @Test
  void theNotesOfThreadsThatNeverReturnAreDropped() throws InterruptedException {
    putFromANewThread();
    putFromANewThread();
    nanos.addAndGet(HandOver.LIFETIME.toNanos() + 1);

    handOver.put(NOTE);

    assertThat(handOver.size()).isOne();
  }

  @Test
  void beyondTheCapacityTheOldestNoteGoes() throws InterruptedException {
    handOver.put(NOTE);
    for (int i = 1; i < HandOver.CAPACITY; i++) {
      putFromANewThread();
    }
    assertThat(handOver.get()).isPresent();

    putFromANewThread();

    assertThat(handOver.get()).isEmpty();
    assertThat(handOver.size()).isEqualTo(HandOver.CAPACITY);
  }

  private void putFromANewThread() throws InterruptedException {
    Thread thread = new Thread(() -> handOver.put(NOTE));
    thread.start();
    thread.join();
  }
}
