package org.kegver.web.internal.ledger;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.internal.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Compares the tables with the chain at the start and daily, and stops issuing if they differ. */
@Component
public final class ComparisonSchedule implements InitializingBean, DisposableBean {
  private static final Logger LOG = LoggerFactory.getLogger(ComparisonSchedule.class);

  /** A ledger up to this size takes a second or two, so it is compared before anyone is served. */
  private static final long SMALL_LEDGER = 1000;

  private static final Duration RETRY = Duration.ofMinutes(1);

  private final Ledger ledger;
  private final Duration interval;
  private final Clock clock;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("comparison-"));
  private volatile Optional<Instant> finished = Optional.empty();
  private volatile boolean failed;
  private long lastTry = System.nanoTime();
  private boolean due = true;
  private Future<?> schedule = CompletableFuture.completedFuture(true);

  ComparisonSchedule(Ledger ledger, LedgerSettings settings, Clock clock, MeterRegistry metrics) {
    this.ledger = ledger;
    this.interval = settings.compareInterval();
    this.clock = clock;
    Gauge.builder("kegver.ledger.tables.differ", () -> ledger.stop().isPresent() ? 1 : 0)
        .register(metrics);
    Gauge.builder(
            "kegver.ledger.compared.timestamp",
            () -> finished.map(Instant::getEpochSecond).orElse(0L))
        .baseUnit("seconds")
        .register(metrics);
  }

  /** When this instance last finished a comparison. */
  public Optional<Instant> finished() {
    return finished;
  }

  /** Whether the last try came to no result, as the database or the temporary folder failed. */
  public boolean hasFailed() {
    return failed;
  }

  @Override
  public void afterPropertiesSet() {
    if (ledger.head().seq() <= SMALL_LEDGER) {
      compare();
    }
    schedule = thread.scheduleWithFixedDelay(this::compareIfDue, 1, 1, TimeUnit.SECONDS);
  }

  @Override
  public void destroy() {
    // An interrupt would close H2's file, so a comparison that is running just fails.
    schedule.cancel(false);
    thread.shutdown();
  }

  private synchronized void compareIfDue() {
    Duration waited = Duration.ofNanos(System.nanoTime() - lastTry);
    if (due || waited.compareTo(interval) >= 0 || (waited.compareTo(RETRY) >= 0 && wantsRetry())) {
      compare();
    }
  }

  /** After a rebuild, an instance that found the difference itself wants to see it gone. */
  private boolean wantsRetry() {
    try {
      return failed || ledger.isStoppedOnlyHere();
    } catch (DataAccessException unreachable) {
      return false;
    }
  }

  /** Compares now, and returns when it is done. */
  public synchronized void compare() {
    try {
      TableComparison found =
          TableComparison.of(ledger.transactions(), ledger.seals(), ledger.projection());
      finished = Optional.of(clock.instant());
      failed = false;
      if (found.differences().isEmpty()) {
        ledger.stopHere(Optional.empty());
      } else {
        stop(String.join(" ", found.differences()));
      }
    } catch (RuntimeException e) {
      failed = true;
      if (!thread.isShutdown()) {
        LOG.atError()
            .addKeyValue("error", e.getClass().getName())
            .log("the tables could not be compared with the ledger; trying again in a minute");
      }
    } finally {
      due = false;
      lastTry = System.nanoTime();
    }
  }

  /** The row stops the other instances too, outlasts a restart, and tells the auditor. */
  private void stop(String reason) {
    ledger.stopHere(Optional.of(reason));
    LOG.atError()
        .addKeyValue("reason", reason)
        .log("the database differs from the ledger, so nothing is issued; see docs/ca/repair.md");
    try {
      ledger.run(
          writer -> {
            if (ledger.recordedStop().isEmpty()) {
              writer.append(new LedgerAction.StopIssuing("(comparison)", reason));
            }
          });
    } catch (Refusal | DataAccessException cannotRecord) {
      LOG.error("the difference cannot be recorded in the ledger");
    }
  }
}
