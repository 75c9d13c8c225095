package org.kegver.protocols.internal.sharedkey.setup;

import java.text.Normalizer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.ceremony.AgreedTerms;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.protocol.DraftParameters;

/**
 * What the operators of the CA and of the witness both choose.
 *
 * @param ca the party that is the CA
 * @param name the name in the parameters
 * @param notBefore the start of their validity, if that is not the time of the ceremony
 */
public record SetupTerms(
    Cluster cluster,
    String ca,
    String name,
    Optional<Instant> notBefore,
    int days,
    int windowFactor,
    int groupBits)
    implements AgreedTerms {
  /** Raise this when a message changes, also one of the two-party generation. */
  private static final String PROTOCOL = "joint setup 1";

  /** Validity starts this long before the ceremony, for users whose clock is a little behind. */
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(5);

  /** A later start is more likely a slip in the year than a plan. */
  private static final int MAX_DAYS_AHEAD = 3650;

  /**
   * Checks all that does not depend on the time.
   *
   * @throws InputException if a term is out of range
   */
  public SetupTerms {
    // Two keyboards may encode one accent differently, which neither operator could see.
    name = Normalizer.normalize(name.strip(), Normalizer.Form.NFC);
    notBefore = notBefore.map(time -> time.truncatedTo(ChronoUnit.SECONDS));
    // These terms have the limits of a setup by the CA alone, whose setters check them.
    Parameters.setup(name).days(days).windowFactor(windowFactor);
    if (!List.of(2048, 3072, 4096).contains(groupBits)) {
      throw new InputException("--group-bits takes 2048, 3072 or 4096, not " + groupBits);
    }
    if (cluster.servers().size() != 2) {
      throw new InputException(
          "a joint setup is for a cluster of two servers, the CA and its witness, and this one has "
              + cluster.servers().size());
    }
    if (!cluster.names().contains(ca)) {
      throw new InputException(
          "--ca takes " + String.join(" or ", cluster.names()) + ", not " + Text.quote(ca));
    }
  }

  /** Refuses dates that would make the parameters useless. */
  public void requireUsableAt(Instant now) {
    Instant start = start(now);
    if (start.isAfter(now.plus(Duration.ofDays(MAX_DAYS_AHEAD)))) {
      throw new InputException(
          "--not-before is " + start + ", more than " + MAX_DAYS_AHEAD + " days from now");
    }
    if (!end(start).isAfter(now)) {
      throw new InputException(
          "with this --not-before and --days, the parameters would have expired at " + end(start));
    }
  }

  public int caIndex() {
    return cluster.names().indexOf(ca);
  }

  public PartyCertificate caCertificate() {
    return cluster.servers().get(caIndex());
  }

  public PartyCertificate witnessCertificate() {
    return cluster.servers().get(1 - caIndex());
  }

  /** The parameters' fields, with the two that the greeting settles. */
  DraftParameters draft(Instant ceremony, Bytes ticketKey) {
    Instant start = start(ceremony);
    return new DraftParameters(name, start, end(start), windowFactor, ticketKey);
  }

  @Override
  public Map<String, String> named() {
    Map<String, String> terms = new LinkedHashMap<>();
    terms.put("protocol version", PROTOCOL);
    terms.put("cluster fingerprint", cluster.fingerprint().hex());
    terms.put("setting of --ca", ca);
    terms.put("setting of --name", name);
    terms.put("setting of --not-before", notBefore.map(Instant::toString).orElse("(none)"));
    terms.put("setting of --days", String.valueOf(days));
    terms.put("setting of --window-factor", String.valueOf(windowFactor));
    terms.put("setting of --group-bits", String.valueOf(groupBits));
    return terms;
  }

  private Instant start(Instant ceremony) {
    return notBefore.orElseGet(() -> ceremony.minus(CLOCK_SLACK));
  }

  private Instant end(Instant start) {
    return start.plus(Duration.ofDays(days));
  }
}
