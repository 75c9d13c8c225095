package org.kegver.web.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.kegver.web.internal.search.LiveCertificates.Group;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What keeps a scrape small, and working. */
class ProgressMetricsTest {
  @Test
  void theSmallestTeamsShareOneLabel() {
    Map<Group, ProofCounts> live =
        new HashMap<>(Map.of(new Group("server", ""), new ProofCounts(1, 0, 0)));
    for (int size = 1; size <= 53; size++) {
      live.put(new Group("server", "team" + size), new ProofCounts(size, 0, 1));
    }

    assertThat(ProgressMetrics.withFewTeams(live))
        .hasSize(52)
        .containsKey(new Group("server", ""))
        .containsEntry(new Group("server", "(other)"), new ProofCounts(6, 0, 3));
  }

  @Test
  void aFailingDatabaseDoesNotFailTheScrape() {
    JdbcClient empty = JdbcClient.create(new DriverManagerDataSource("jdbc:h2:mem:"));
    PrometheusRegistry registry = new PrometheusRegistry();
    ProgressMetrics metrics =
        new ProgressMetrics(
            new LiveCertificates(empty),
            new WouldBeRefused(empty),
            new UnreturnedKeys(empty),
            Clock.systemUTC(),
            registry);

    assertThat(metrics.collect()).isEmpty();
    assertThat(registry.scrape()).isEmpty();
  }
}
