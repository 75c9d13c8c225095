package org.kegver.protocols.internal.sharedkey.ceremony;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;

/**
 * What all servers must agree on before they begin.
 *
 * @param cluster the fingerprint of the cluster's configuration
 * @param semiHonest whether two servers trust each other to follow the protocol
 * @param recipient the one of two servers that is to get the whole key
 */
public record KeygenTerms(
    Bytes cluster, int bits, int threshold, boolean semiHonest, Optional<String> recipient)
    implements AgreedTerms {
  /** Raise this when a message changes. It must match within a run, but not in stored shares. */
  private static final int PROTOCOL = 2;

  public KeygenTerms {
    if (semiHonest && recipient.isPresent()) {
      throw new IllegalArgumentException("a hand-over without the proof assures the CA of nothing");
    }
  }

  @Override
  public Map<String, String> named() {
    Map<String, String> terms = new LinkedHashMap<>();
    terms.put("protocol version", String.valueOf(PROTOCOL));
    terms.put("key size", String.valueOf(bits));
    terms.put("threshold", String.valueOf(threshold));
    terms.put("cluster fingerprint", cluster.hex());
    terms.put("setting of --semi-honest", semiHonest ? "on" : "off");
    terms.put("setting of --hand-over-to", recipient.orElse("(none)"));
    return terms;
  }
}
