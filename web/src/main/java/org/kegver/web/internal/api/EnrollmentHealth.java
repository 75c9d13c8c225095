package org.kegver.web.internal.api;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.ShareServerWatch;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * Says whether an enrollment could succeed now. Anyone may ask, so all callers share one read-only
 * check per second. A check that hangs blocks only the thread that runs it.
 */
@Component("enrollment")
final class EnrollmentHealth implements HealthIndicator {
  private static final Logger LOG = LoggerFactory.getLogger(EnrollmentHealth.class);
  private static final Duration FRESH = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** One check, whose result is the reasons why the service cannot enroll. */
  private record Check(Instant began, FutureTask<List<String>> task) {}

  private final Ledger ledger;
  private final ParameterSets sets;
  private final Issuer issuer;
  private final ShareServerWatch shareServers;
  private final Clock clock;
  private @Nullable Check latest;
  private volatile List<String> logged = List.of();

  EnrollmentHealth(
      Ledger ledger,
      ParameterSets sets,
      Issuer issuer,
      ShareServerWatch shareServers,
      Clock clock,
      MeterRegistry metrics) {
    this.ledger = ledger;
    this.sets = sets;
    this.issuer = issuer;
    this.shareServers = shareServers;
    this.clock = clock;
    Gauge.builder("kegver.ready", () -> await(current()).isEmpty() ? 1 : 0).register(metrics);
  }

  @Override
  public Health health() {
    List<String> reasons = await(current());
    Health.Builder health =
        reasons.isEmpty() ? Health.up() : Health.down().withDetail("reasons", reasons);
    List<ShareServerCount> counts =
        shareServers.reports().stream().map(ShareServerCount::of).toList();
    return counts.isEmpty() ? health.build() : health.withDetail("shareServers", counts).build();
  }

  private synchronized Check current() {
    if (latest == null || (latest.task().isDone() && age(latest).compareTo(FRESH) >= 0)) {
      latest = new Check(clock.instant(), new FutureTask<>(this::findReasons));
    }
    return latest;
  }

  private List<String> await(Check check) {
    // This returns at once if another caller runs the task, or has run it.
    check.task().run();
    try {
      return check.task().get(PATIENCE.minus(age(check)).toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return List.of("The database or the signer is slow to answer.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return List.of("The service is stopping.");
    } catch (ExecutionException e) {
      throw new IllegalStateException("the health check failed", e);
    }
  }

  private Duration age(Check check) {
    return Duration.between(check.began(), clock.instant()).abs();
  }

  private List<String> findReasons() {
    List<String> reasons = new ArrayList<>();
    try {
      ledger.obstacle().ifPresent(reasons::add);
      if (sets.current().isEmpty()) {
        reasons.add(sets.whyNoneIsCurrent());
      }
    } catch (DataAccessException e) {
      reasons.add("The database cannot be reached.");
    }
    issuer.obstacle().ifPresent(reasons::add);
    if (!reasons.equals(logged)) {
      LOG.atWarn()
          .addKeyValue("reason", String.join(" ", reasons))
          .log(reasons.isEmpty() ? "the service is ready again" : "the service is not ready");
      logged = List.copyOf(reasons);
    }
    return logged;
  }
}
