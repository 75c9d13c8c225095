package org.kegver.web.internal.search;

import java.util.Collection;

/** Some certificates, by what is known of their keys. */
public record ProofCounts(long online, long offline, long unproved) {
  public static final ProofCounts NONE = new ProofCounts(0, 0, 0);

  static ProofCounts of(String assurance, long count) {
    return switch (assurance) {
      case "online" -> new ProofCounts(count, 0, 0);
      case "offline" -> new ProofCounts(0, count, 0);
      default -> new ProofCounts(0, 0, count);
    };
  }

  public static ProofCounts sum(Collection<ProofCounts> parts) {
    return parts.stream().reduce(NONE, ProofCounts::plus);
  }

  public ProofCounts plus(ProofCounts other) {
    return new ProofCounts(
        online + other.online, offline + other.offline, unproved + other.unproved);
  }

  public long verified() {
    return online + offline;
  }

  public long all() {
    return verified() + unproved;
  }
}
