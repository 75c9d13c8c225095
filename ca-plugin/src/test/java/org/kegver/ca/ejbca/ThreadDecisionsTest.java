package org.kegver.ca.ejbca;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ThreadDecisionsTest {
  private static final ThreadDecisions.Note NOTE =
      new ThreadDecisions.Answered(Fakes.user("web"), null);

  // Close to the end of the range, where System.nanoTime may be too.
  private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1);
  private final ThreadDecisions handOver = new ThreadDecisions(nanos::get);

  @Test
  void aNoteIsSeenOnlyByItsOwnThread() throws InterruptedException {
    putFromANewThread();

    assertThat(handOver.size()).isOne();
    assertThat(handOver.get()).isEmpty();
  }

  @Test
  void aThreadHasOneNote() {
    ThreadDecisions.Note later = new ThreadDecisions.Answered(Fakes.user("mail"), null);
    handOver.put(NOTE);
    handOver.put(later);

    assertThat(handOver.get()).containsSame(later);
    assertThat(handOver.size()).isOne();
  }

  @Test
  void aNoteLastsForItsLifetimeAndNoLonger() {
    handOver.put(NOTE);

    nanos.addAndGet(ThreadDecisions.LIFETIME.toNanos());
    assertThat(handOver.get()).containsSame(NOTE);
    nanos.incrementAndGet();
    assertThat(handOver.get()).isEmpty();
  }

  @Test
  void theNotesOfThreadsThatNeverReturnAreDropped() throws InterruptedException {
    putFromANewThread();
    putFromANewThread();
    nanos.addAndGet(ThreadDecisions.LIFETIME.toNanos() + 1);

    handOver.put(NOTE);

    assertThat(handOver.size()).isOne();
  }

  @Test
  void beyondTheCapacityTheOldestNoteGoes() throws InterruptedException {
    handOver.put(NOTE);
    for (int i = 1; i < ThreadDecisions.CAPACITY; i++) {
      putFromANewThread();
    }
    assertThat(handOver.get()).isPresent();

    putFromANewThread();

    assertThat(handOver.get()).isEmpty();
    assertThat(handOver.size()).isEqualTo(ThreadDecisions.CAPACITY);
  }

  private void putFromANewThread() throws InterruptedException {
    Thread thread = new Thread(() -> handOver.put(NOTE));
    thread.start();
    thread.join();
  }
}
