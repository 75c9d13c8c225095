package org.kegver.web.internal.upkeep;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.web.internal.data.CaCertificates;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.params.Succession;
import org.kegver.web.internal.tls.ServerTls;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The ends that a person must see to, for the metrics, the overview and the log. */
@Component
public final class Expiries {
  private static final Duration NOTICE = Duration.ofDays(180);
  private static final Logger LOG = LoggerFactory.getLogger(Expiries.class);

  /**
   * An end that is near or past.
   *
   * @param name begins a sentence
   * @param remedy whole sentences
   */
  public record Expiry(String name, Instant end, String remedy) {}

  /** Certificates of which the first to end counts. The label is that of the metric. */
  private record Watched(
      String label, String name, String remedy, Supplier<List<X509Certificate>> certificates) {
    Optional<Instant> end() {
      return certificates.get().stream()
          .map(certificate -> certificate.getNotAfter().toInstant())
          .min(Comparator.naturalOrder());
    }
  }

  private final List<Watched> watched;
  private final Clock clock;

  Expiries(
      Issuer issuer,
      ServerTls tls,
      CaCertificates otherCas,
      ParameterSets sets,
      Clock clock,
      MeterRegistry metrics) {
    this.clock = clock;
    this.watched =
        List.of(
            new Watched(
                "issuing-ca",
                "The issuing CA",
                "No certificate can outlast it. Install a new CA, and restart.",
                issuer::clientCas),
            new Watched(
                "issuer-credential",
                "The client certificate for the outside CA",
                "Replace it in the data folder, and restart.",
                issuer::credential),
            new Watched(
                "client-ca",
                "A CA of kegver.tls.client-cas",
                "Replace or remove it, and restart.",
                otherCas::clientCas),
            new Watched(
                "tls-certificate",
                "Your own TLS certificate",
                "Replace tls.pem and tls-key.pem. The service reads them within a minute.",
                tls::operatorsChain),
            new Watched(
                "tls-pin",
                "The TLS certificate that clients pin",
                "The service replaces it, and folders that run kegver renew follow. Give the present tls.pem to every other client.",
                () -> tls.anchors().isEmpty() ? List.of() : List.of(tls.pin())));
    watched.forEach(one -> publish(metrics, one.label(), one::end));
    publish(metrics, "parameters", () -> endOfParameters(sets));
    Gauge.builder(
            "kegver.parameters.next.timestamp.seconds",
            () -> seconds(sets.succession().next(clock.instant()).map(Succession.Takeover::at)))
        .register(metrics);
  }

  /** The certificates that end within half a year. */
  public List<Expiry> near() {
    Instant horizon = clock.instant().plus(NOTICE);
    return watched.stream()
        .flatMap(one -> one.end().map(end -> new Expiry(one.name(), end, one.remedy())).stream())
        .filter(expiry -> expiry.end().isBefore(horizon))
        .toList();
  }

  void log() {
    for (Expiry expiry : near()) {
      LOG.warn("{} ends at {}. {}", expiry.name(), expiry.end(), expiry.remedy());
    }
  }

  private Optional<Instant> endOfParameters(ParameterSets sets) {
    Instant now = clock.instant();
    Succession succession = sets.succession();
    Optional<ParameterSets.Stored> last =
        succession.next(now).map(Succession.Takeover::set).or(() -> succession.currentAt(now));
    return succession
        .deadline(now)
        .map(Succession.Deadline::end)
        .or(() -> last.map(set -> set.parameters().notAfter()));
  }

  private static void publish(MeterRegistry metrics, String what, Supplier<Optional<Instant>> end) {
    Gauge.builder("kegver.expiry.timestamp.seconds", () -> seconds(end.get()))
        .tag("what", what)
        .register(metrics);
  }

  /** Every comparison with NaN is false, so what does not exist raises no alert. */
  private static double seconds(Optional<Instant> time) {
    return time.map(known -> (double) known.getEpochSecond()).orElse(Double.NaN);
  }
}
