package org.kegver.protocols.internal.offload.server;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.Keys;
import org.kegver.protocols.internal.offload.RsaPublicKey;

@Timeout(60)
class FairQueueTest {
  private final AtomicLong clock = new AtomicLong();
  private FairQueue queue = new FairQueue(OffloadServerSettings.withWorkers(1), clock::get);

  @Test
  void clientsGetEqualWorkAndNotEqualItemsOrCalls() throws Exception {
    QueuedCall large = job(2048, 256);
    QueuedCall small = job(1024, 256);
    queue.offer("large", large);
    queue.offer("large", job(2048, 256));
    queue.offer("small", small);
    List<QueuedCall> taken = take(90);
    assertThat(Collections.frequency(taken, large)).isEqualTo(10);
    assertThat(Collections.frequency(taken, small)).isEqualTo(80);
  }

  @Test
  void aKeyWithTheLongestPublicExponentCostsNearlyTwoOrdinaryOnes() throws Exception {
    QueuedCall ordinary = roots(Keys.PUBLIC.e());
    QueuedCall costly = roots(ONE.shiftLeft(256).subtract(ONE));
    queue.offer("ordinary", ordinary);
    queue.offer("costly", costly);

    assertThat(ordinary.call.work(0)).isEqualTo(CallLimits.UNIT);
    assertThat(roots(BigInteger.valueOf(3)).call.work(0)).isEqualTo(CallLimits.UNIT);
    assertThat(Collections.frequency(take(88), costly)).isEqualTo(30);
  }

  @Test
  void aNewcomerIsNextButHasSavedNothingUp() throws Exception {
    queue.offer("old", job(1024, 256));
    take(100);
    QueuedCall fresh = job(1024, 256);
    queue.offer("new", fresh);
    assertThat(take(1)).containsExactly(fresh);
    assertThat(Collections.frequency(take(20), fresh)).isEqualTo(10);
  }

  @Test
  void eachFloodLeavesHalfOfTheRoomThatItFound() throws Exception {
    for (int arrays : List.of(8, 4, 2, 1)) {
      for (int i = 0; i < arrays; i++) {
        queue.offer("c" + arrays, job(1024, 256));
      }
      assertThatThrownBy(() -> queue.offer("c" + arrays, job(1024, 1)))
          .hasMessage("RESOURCE_EXHAUSTED: the queue is full");
    }
    queue.offer("modest", job(1024, 128));
    assertThat(queue.waiting()).isEqualTo(OffloadServerSettings.DEFAULT_QUEUE - 128);
  }

  @Test
  void theRateIsRepaidInTimeOrByWithdrawing() throws Exception {
    queue = new FairQueue(new OffloadServerSettings(1, 4096, 10, CallLimits.MAX_BITS), clock::get);
    clock.addAndGet(1_000_000_000_000L);
    QueuedCall forty = job(2048, 10);
    queue.offer("web", forty);
    clock.addAndGet(2_900_000_000L);
    assertThatThrownBy(() -> queue.offer("web", job(1024, 1))).hasMessageContaining("its rate");
    clock.addAndGet(200_000_000L);
    QueuedCall withdrawn = job(2048, 10);
    queue.offer("web", withdrawn);
    assertThatThrownBy(() -> queue.offer("web", job(1024, 1))).hasMessageContaining("its rate");
    queue.withdraw("web", withdrawn);
    queue.offer("web", job(1024, 1));
    assertThat(take(11)).doesNotContain(withdrawn);
    assertThat(queue.waiting()).isZero();
  }

  private List<QueuedCall> take(int count) throws InterruptedException {
    List<QueuedCall> jobs = new ArrayList<>();
    while (jobs.size() < count) {
      jobs.add(queue.take().job());
    }
    return jobs;
  }

  /** The queue computes nothing, so the private exponents need not fit this one. */
  private static QueuedCall roots(BigInteger e) {
    CrtKey key = Keys.KEY;
    CrtKey other =
        new CrtKey(
            new RsaPublicKey(Keys.N, e), key.p(), key.q(), key.dp(), key.dq(), key.inverseOfQ());
    return new QueuedCall(new Call.SentKey(other, Collections.nCopies(CallLimits.MAX_LENGTH, ONE)));
  }

  private static QueuedCall job(int bits, int items) {
    BigInteger full = ONE.shiftLeft(bits).subtract(ONE);
    return new QueuedCall(new Call.Powers(Collections.nCopies(items, ONE), full, full));
  }
}
