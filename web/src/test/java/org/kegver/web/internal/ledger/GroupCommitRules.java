package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.Refusal;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DuplicateKeyException;

/** What holds for writes that are committed together, on either database. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class GroupCommitRules {
  final AtomicInteger commits = new AtomicInteger();

  /** The rows that the journal would be given. */
  final Queue<Long> announced = new ConcurrentLinkedQueue<>();

  Ledger ledger;
  long start;

  abstract BareLedger database();

  @BeforeEach
  void open() {
    ledger = database().open();
    start = ledger.head().seq();
    ledger.afterEachWrite(rows -> rows.forEach(row -> announced.add(row.seq())));
    database().committing =
        commit -> {
          commit.run();
          commits.incrementAndGet();
        };
  }

  @AfterEach
  void theLedgerStillWorks() {
    database().committing = Runnable::run;
    assertThat(ledger.write(mark())).isEqualTo(ledger.head().seq());
  }

  @Test
  void waitingWritesShareOneCommitAndEachSeesTheEarlierOnes() {
    String key = newKey();
    Function<Ledger.Writer, Long> reader =
        writer -> {
          assertThat(markedIn(key)).containsExactly(start + 2);
          assertThat(ledger.head()).isEqualTo(writer.head());
          return mark().apply(writer);
        };

    assertThat(together(List.of(mark(), mark(key), reader)))
        .map(CompletableFuture::join)
        .containsExactly(start + 1, start + 2, start + 3);
    assertThat(commits).hasValue(1);
    assertThat(announced).containsExactlyInAnyOrder(start + 1, start + 2, start + 3);
  }

  @Test
  void aWriteThatFailsLeavesNothingAndFailsNoOther() {
    String undone = newKey();
    Function<Ledger.Writer, Long> refused = markThenRefuse(undone);
    // The second row of one account breaks a constraint, which aborts PostgreSQL's transaction.
    LedgerAction account =
        new LedgerAction.CreateAccount(
            "test", "twice", "monitor", Optional.empty(), Optional.empty());
    Function<Ledger.Writer, Long> violating =
        writer -> writer.append(account) + writer.append(account);
    Function<Ledger.Writer, Long> nested = mark(undone).andThen(seq -> ledger.write(mark()));
    Function<Ledger.Writer, Long> broken =
        mark(undone)
            .andThen(
                seq -> {
                  throw new StackOverflowError();
                });

    List<CompletableFuture<Long>> writes =
        together(List.of(mark(), refused, violating, mark(), nested, broken));

    assertThat(writes.get(0).join()).isEqualTo(start + 1);
    assertFails(writes.get(1), Refusal.class);
    assertFails(writes.get(2), DuplicateKeyException.class);
    assertThat(writes.get(3).join()).isEqualTo(start + 2);
    assertFails(writes.get(4), IllegalStateException.class);
    assertFails(writes.get(5), IllegalStateException.class);
    assertThat(commits).hasValue(1);
    assertThat(markedIn(undone)).isEmpty();
    assertThat(announced).containsExactlyInAnyOrder(start + 1, start + 2);
    assertThat(ledger.head().seq()).isEqualTo(start + 2);
    assertSound();
  }

  @Test
  void theFirstWriteMayFailToo() {
    String undone = newKey();
    Function<Ledger.Writer, Long> refused = markThenRefuse(undone);

    List<CompletableFuture<Long>> writes = together(List.of(refused, mark(), mark()));

    assertFails(writes.get(0), Refusal.class);
    assertThat(writes.subList(1, 3))
        .map(CompletableFuture::join)
        .containsExactly(start + 1, start + 2);
    assertThat(markedIn(undone)).isEmpty();
  }

  /** It would join the snapshot's transaction, and answer its whole group before the commit. */
  @Test
  void aWriteInsideASnapshotIsRefused() {
    assertThatThrownBy(() -> ledger.transactions().snapshot(head -> ledger.write(mark())))
        .isInstanceOf(IllegalStateException.class);
    assertThat(announced).isEmpty();
  }

  @Test
  void aFailedCommitFailsEveryWriteAndEveryRefusal() {
    failCommit(false);
    assertThat(ledger.head().seq()).isEqualTo(start);
  }

  @Test
  void aCommitWhoseAnswerIsLostFailsEveryWrite() {
    failCommit(true);
    assertThat(ledger.head().seq()).isEqualTo(start + 2);
  }

  @Test
  void aWriteThatCannotBeUndoneFailsItsGroup() {
    Function<Ledger.Writer, Long> losing =
        writer -> {
          // H2 does this to the victim of a deadlock.
          database().jdbc().execute("rollback");
          throw Refusal.badInput("No.");
        };

    together(List.of(mark(), losing))
        .forEach(write -> assertFails(write, DataAccessException.class));
    assertThat(ledger.head().seq()).isEqualTo(start);
    assertThat(announced).isEmpty();
  }

  @Test
  void aLongQueueIsCommittedInSeveralGroups() {
    int count = Transactions.MAX_GROUP + 2;

    assertThat(together(Collections.nCopies(count, mark())))
        .map(write -> write.join() - start)
        .isEqualTo(IntStream.rangeClosed(1, count).asLongStream().boxed().toList());
    assertThat(commits).hasValue(2);
  }

  @Test
  void aWriteThatGaveUpOrWasInterruptedNeverRuns() {
    String key = newKey();
    Supplier<Long> interrupted =
        () -> {
          Thread.currentThread().interrupt();
          return ledger.write(mark(key));
        };
    ledger.run(
        writer -> {
          assertFails(
              async(() -> ledger.write(Duration.ZERO, mark(key))),
              CannotAcquireLockException.class);
          assertFails(async(interrupted), CannotAcquireLockException.class);
        });
    assertFails(async(interrupted), CannotAcquireLockException.class);

    assertThat(markedIn(key)).isEmpty();
  }

  @Test
  void aWriteThatHasBegunLearnsItsOutcomeDespiteAnInterrupt() {
    CompletableFuture<Thread> owner = new CompletableFuture<>();
    Function<Ledger.Writer, Long> interrupting =
        writer -> {
          owner.join().interrupt();
          return mark().apply(writer);
        };

    CompletableFuture<Long> second =
        ledger.write(
            writer ->
                queued(
                    () -> {
                      owner.complete(Thread.currentThread());
                      return ledger.write(interrupting);
                    }));

    assertThat(second.join()).isEqualTo(start + 1);
  }

  /** Runs the first write only once all the others wait behind it, in their order. */
  List<CompletableFuture<Long>> together(List<Function<Ledger.Writer, Long>> works) {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    CompletableFuture<Boolean> allWait = new CompletableFuture<>();
    List<CompletableFuture<Long>> writes = new ArrayList<>();
    writes.add(
        async(
            () ->
                ledger.write(
                    writer -> {
                      begun.complete(true);
                      allWait.join();
                      return works.get(0).apply(writer);
                    })));
    begun.join();
    works.stream().skip(1).forEach(work -> writes.add(queued(() -> ledger.write(work))));
    allWait.complete(true);
    return writes;
  }

  void assertSound() {
    assertThat(
            TableComparison.of(ledger.transactions(), ledger.seals(), ledger.projection())
                .differences())
        .isEmpty();
  }

  static Function<Ledger.Writer, Long> mark() {
    return writer -> mark(newKey()).apply(writer);
  }

  static <T> CompletableFuture<T> async(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, work -> new Thread(work).start());
  }

  static void assertFails(CompletableFuture<?> write, Class<? extends Throwable> cause) {
    assertThatThrownBy(write::join).hasCauseInstanceOf(cause);
  }

  private void failCommit(boolean afterwards) {
    database().committing =
        commit -> {
          if (afterwards) {
            commit.run();
          }
          throw new DataAccessResourceFailureException("The connection broke.");
        };
    Function<Ledger.Writer, Long> refused =
        writer -> {
          throw Refusal.badInput("An earlier write of the group has used this up.");
        };
    together(List.of(mark(), refused, mark()))
        .forEach(write -> assertFails(write, DataAccessException.class));
    assertThat(announced).isEmpty();
  }

  private CompletableFuture<Long> queued(Supplier<Long> write) {
    int ahead = ledger.transactions().waiting();
    CompletableFuture<Long> started = async(write);
    while (ledger.transactions().waiting() == ahead && !started.isDone()) {
      LockSupport.parkNanos(1_000_000);
    }
    return started;
  }

  private List<Long> markedIn(String key) {
    return database()
        .jdbc()
        .queryForList("select seq from compromised_keys where key_hash = ?", Long.class, key);
  }

  private static Function<Ledger.Writer, Long> mark(String key) {
    return writer -> writer.append(new LedgerAction.MarkCompromised("test", key, "lost"));
  }

  private static String newKey() {
    return RandomSecrets.random(8).hex();
  }

  private Function<Ledger.Writer, Long> markThenRefuse(String key) {
    return mark(key)
        .andThen(
            seq -> {
              throw Refusal.badInput("No.");
            });
  }
}
