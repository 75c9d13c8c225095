package org.kegver.web.internal.issuer;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.function.ToIntFunction;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.web.internal.issuer.ShareServerWatch.Report;
import org.springframework.stereotype.Component;

/** The share servers' metrics. They are collected afresh, so a replaced server leaves no series. */
@Component
final class ShareServerMetrics implements MultiCollector {
  private final ShareServerWatch watch;

  ShareServerMetrics(ShareServerWatch watch, PrometheusRegistry registry) {
    this.watch = watch;
    registry.register(this);
  }

  @Override
  public MetricSnapshots collect() {
    List<Report> reports = watch.reports();
    GaugeSnapshot.Builder up = GaugeSnapshot.builder().name("kegver_share_server_up");
    for (Report report : reports) {
      for (ClusterStatus.Server server : report.status().servers()) {
        int answers = server.state() == ClusterStatus.State.ANSWERS ? 1 : 0;
        up.dataPoint(point(labels(report).add("server", server.name()), answers));
      }
    }
    return MetricSnapshots.of(
        up.build(),
        gauge("kegver_share_servers", reports, status -> status.servers().size()),
        gauge("kegver_share_servers_answering", reports, ClusterStatus::answering),
        gauge("kegver_share_servers_threshold", reports, ClusterStatus::threshold),
        gauge(
            "kegver_share_files_unused",
            reports,
            status -> status.unusedFiles().isPresent() ? 1 : 0));
  }

  private static GaugeSnapshot gauge(
      String name, List<Report> reports, ToIntFunction<ClusterStatus> figure) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name);
    reports.forEach(one -> gauge.dataPoint(point(labels(one), figure.applyAsInt(one.status()))));
    return gauge.build();
  }

  private static Labels labels(Report report) {
    return Labels.of("ca", report.caId(), "role", report.isPresentCa() ? "present" : "earlier");
  }

  private static GaugeDataPointSnapshot point(Labels labels, int value) {
    return GaugeDataPointSnapshot.builder().labels(labels).value(value).build();
  }
}
