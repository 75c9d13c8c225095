package org.kegver.web.internal.search;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * The progress of a rollout, for Prometheus. A collector reads the counts once for each scrape,
 * whereas Micrometer's gauges would need a timer to learn of new profiles and teams.
 */
@Component
final class ProgressMetrics implements MultiCollector {
  private static final int MAX_TEAMS = 50;

  /** No account's name has brackets. */
  private static final String OTHER_TEAMS = "(other)";

  private final LiveCertificates certificates;
  private final WouldBeRefused refused;
  private final UnreturnedKeys unreturned;
  private final Clock clock;

  ProgressMetrics(
      LiveCertificates certificates,
      WouldBeRefused refused,
      UnreturnedKeys unreturned,
      Clock clock,
      PrometheusRegistry registry) {
    this.certificates = certificates;
    this.refused = refused;
    this.unreturned = unreturned;
    this.clock = clock;
    registry.register(this);
  }

  @Override
  public MetricSnapshots collect() {
    try {
      Instant now = clock.instant();
      Map<LiveCertificates.Group, ProofCounts> live = certificates.at(now);
      ProofCounts all = ProofCounts.sum(live.values());
      GaugeSnapshot.Builder ratio =
          GaugeSnapshot.builder().name("kegver_live_certificates_verified_ratio");
      add(ratio, (double) all.verified() / all.all());
      GaugeSnapshot.Builder clients = GaugeSnapshot.builder().name("kegver_would_be_refused");
      for (WouldBeRefused.Total total : refused.totals(now)) {
        add(
            clients,
            (double) total.count(),
            "profile",
            total.profile(),
            "from",
            total.refusedFrom(),
            "code",
            total.refusal());
      }
      GaugeSnapshot.Builder keys = GaugeSnapshot.builder().name("kegver_unreturned_keys");
      unreturned.at(now).forEach(one -> add(keys, (double) one.count(), "route", one.route()));
      return MetricSnapshots.of(
          ratio.build(), live(withFewTeams(live)), clients.build(), keys.build());
    } catch (DataAccessException e) {
      // The other metrics must still report that the database is down.
      LoggerFactory.getLogger(ProgressMetrics.class)
          .warn("the counts of certificates cannot be read");
      return MetricSnapshots.of();
    }
  }

  /** Keeps the largest teams apart, and adds the others up, so that the labels are bounded. */
  static Map<LiveCertificates.Group, ProofCounts> withFewTeams(
      Map<LiveCertificates.Group, ProofCounts> live) {
    Set<String> largest =
        LiveCertificates.by(LiveCertificates.Group::team, live).entrySet().stream()
            .filter(team -> !team.getKey().isEmpty())
            .sorted(Comparator.comparingLong(team -> -team.getValue().all()))
            .limit(MAX_TEAMS)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    Map<LiveCertificates.Group, ProofCounts> few = new HashMap<>();
    live.forEach(
        (group, share) ->
            few.merge(
                group.team().isEmpty() || largest.contains(group.team())
                    ? group
                    : new LiveCertificates.Group(group.profile(), OTHER_TEAMS),
                share,
                ProofCounts::plus));
    return few;
  }

  private static GaugeSnapshot live(Map<LiveCertificates.Group, ProofCounts> live) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name("kegver_live_certificates");
    live.forEach(
        (group, share) ->
            Map.of("online", share.online(), "offline", share.offline(), "none", share.unproved())
                .forEach(
                    (proof, count) ->
                        add(
                            gauge,
                            count.doubleValue(),
                            "profile",
                            group.profile(),
                            "team",
                            group.team(),
                            "proof",
                            proof)));
    return gauge.build();
  }

  private static void add(GaugeSnapshot.Builder gauge, double value, String... labels) {
    gauge.dataPoint(
        GaugeSnapshot.GaugeDataPointSnapshot.builder()
            .labels(Labels.of(labels))
            .value(value)
            .build());
  }
}
