package org.kegver.web.internal.enroll;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.kegver.Report;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.web.internal.LimitSettings;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.stereotype.Component;

/** Runs the gate's checks, at most one per core at a time, behind a bounded queue. */
@Component
public final class Verifications {
  private final ParameterSets sets;
  private final PolicySettings settings;
  private final PolicyInForce policy;
  private final Clock clock;
  private final MeterRegistry metrics;
  private final Semaphore cores;
  private final Semaphore places;

  Verifications(
      ParameterSets sets,
      PolicySettings settings,
      PolicyInForce policy,
      LimitSettings limits,
      Clock clock,
      MeterRegistry metrics) {
    this.sets = sets;
    this.settings = settings;
    this.policy = policy;
    this.clock = clock;
    this.metrics = metrics;
    int count = Runtime.getRuntime().availableProcessors();
    this.cores = new Semaphore(count, true);
    this.places = new Semaphore(count + limits.queue());
    metrics.gauge("kegver.verification.queue", cores, Semaphore::getQueueLength);
  }

  /** A verifier with every parameter set, past ones too, and the default policy. */
  public Verifier verifier() {
    return Verifier.of(sets.all().stream().map(ParameterSets.Stored::parameters).toList())
        .withClock(clock);
  }

  /**
   * The gate's ruling under a route's policy. A plain request passes unless its key is weak,
   * because only the ledger can say whether it is a renewal.
   */
  public Ruling rule(Route route, byte[] file) {
    Verifier verifier = verifier().withPolicy(settings.forRoute(route));
    return queued(
        () -> {
          Timer.Sample sample = Timer.start(metrics);
          Report report = verifier.verify(file);
          Ruling ruling = policy.rules().apply(Mode.IF_PRESENT, file, report);
          sample.stop(metrics.timer("kegver.verifications", "verdict", report.verdict().code()));
          return ruling;
        });
  }

  /** Runs heavy work when a core is free, or refuses at once if too many wait. */
  public <T> T queued(Supplier<T> work) {
    if (!places.tryAcquire()) {
      throw Refusal.unavailable(
          "busy", "Too many verifications are waiting. Try again shortly.", Duration.ofSeconds(2));
    }
    cores.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      cores.release();
      places.release();
    }
  }
}
