package org.kegver.cli.internal.enroll;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.FolderState;
import org.kegver.client.sibling.RenewalPauses;

/** {@code kegver renew --watch}, which runs each folder's renewal again and again. */
final class RenewalWatch {
  /** New folders, and a clock that has jumped, are noticed after this time. */
  private static final Duration TICK = Duration.ofSeconds(5);

  /** Docker kills a container ten seconds after its SIGTERM. */
  private static final int SECONDS_TO_FINISH = 7;

  private record Plan(Instant next, int failures) {}

  private final Shell shell;
  private final FolderArguments folders;
  private final ToIntFunction<Path> renewal;
  private final Map<Path, Plan> plans = new HashMap<>();
  private final CountDownLatch stop = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);

  /** The renewal reports its own failures, and returns an exit status. */
  RenewalWatch(Shell shell, FolderArguments folders, ToIntFunction<Path> renewal) {
    this.shell = shell;
    this.folders = folders;
    this.renewal = renewal;
  }

  /** Runs until the process is told to end, or the thread is interrupted. */
  void run() {
    Thread watcher = Thread.currentThread();
    Thread hook = new Thread(() -> end(watcher), "end-watch");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      if (folders.find(shell).isEmpty()) {
        shell.print("Waiting for a certificate folder");
      }
      Duration pause;
      do {
        pause = round();
      } while (!stop.await(pause.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      watcher.interrupt();
    } finally {
      shell.print("Stopped watching");
      if (stop.getCount() > 0) {
        Runtime.getRuntime().removeShutdownHook(hook);
      }
      stopped.countDown();
    }
  }

  /** Renews the folders whose time has come, and returns how long to wait. */
  Duration round() {
    List<Path> found = folders.find(shell);
    for (Path known : List.copyOf(plans.keySet())) {
      if (!found.contains(known)) {
        plans.remove(known);
        shell.print("No longer watching " + known + ", which is gone");
      }
    }
    for (Path folder : found) {
      Plan plan = plans.get(folder);
      if (stop.getCount() > 0 && (plan == null || hasCome(plan.next()))) {
        if (plan == null) {
          shell.print("Watching " + folder + dueClause(folder));
        }
        plans.put(folder, visit(folder, plan == null ? 0 : plan.failures()));
        // Java 17 frees an HTTP client's thread and sockets only when it collects the client.
        System.gc();
      }
    }
    Instant now = shell.clock().instant();
    return plans.values().stream()
        .map(plan -> Duration.between(now, plan.next()))
        .reduce(TICK, (one, other) -> one.compareTo(other) < 0 ? one : other);
  }

  /** A time beyond the longest pause means that the clock was set back. */
  private boolean hasCome(Instant time) {
    Instant now = shell.clock().instant();
    return !now.isBefore(time) || time.isAfter(now.plus(RenewalPauses.LONGEST));
  }

  private Plan visit(Path folder, int failures) {
    boolean succeeded = renewal.applyAsInt(folder) == Exit.OK;
    Optional<FolderState> state = state(folder);
    Instant now = shell.clock().instant();
    Instant end = state.map(known -> known.certificate().notAfter()).orElse(now);
    double jitter = ThreadLocalRandom.current().nextDouble();
    if (succeeded && state.isPresent()) {
      if (failures > 0) {
        shell.print("Recovered " + folder + dueClause(folder));
      }
      Instant due = state.orElseThrow().renewsAt();
      return new Plan(now.plus(RenewalPauses.afterSuccess(now, due, end, jitter)), 0);
    }
    Instant next = now.plus(RenewalPauses.afterFailure(now, failures + 1, end, jitter));
    shell.print("Trying " + folder + " again at " + next.truncatedTo(ChronoUnit.SECONDS));
    return new Plan(next, failures + 1);
  }

  private String dueClause(Path folder) {
    return state(folder).map(state -> ": due at " + state.renewsAt()).orElse("");
  }

  private Optional<FolderState> state(Path folder) {
    try {
      return Optional.of(FolderState.read(shell.resolve(folder), folders.margin()));
    } catch (InputException reportedByTheRenewal) {
      return Optional.empty();
    }
  }

  /** A renewal that cannot finish in time is cut off, and the next run goes on with it. */
  private void end(Thread watcher) {
    stop.countDown();
    try {
      if (!stopped.await(SECONDS_TO_FINISH, TimeUnit.SECONDS)) {
        // This also kills a reload command, which stays owed.
        watcher.interrupt();
        watcher.join(TimeUnit.SECONDS.toMillis(1));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // Java would exit with 143, which a supervisor takes for a failure.
    Runtime.getRuntime().halt(Exit.OK);
  }
}
