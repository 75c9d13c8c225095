package org.kegver.web.internal.search;

import java.util.Collection;

/** Some certificates, by what is known of their keys. */
public record KeyShare(long online, long offline, long unproved) {
  public static final KeyShare NONE = new KeyShare(0, 0, 0);

  static KeyShare of(String assurance, long count) {
    return switch (assurance) {
      case "online" -> new KeyShare(count, 0, 0);
      case "offline" -> new KeyShare(0, count, 0);
      default -> new KeyShare(0, 0, count);
    };
  }

  public static KeyShare sum(Collection<KeyShare> parts) {
    return parts.stream().reduce(NONE, KeyShare::plus);
  }

  public KeyShare plus(KeyShare other) {
    return new KeyShare(online + other.online, offline + other.offline, unproved + other.unproved);
  }

  public long verified() {
    return online + offline;
  }

  public long all() {
    return verified() + unproved;
  }
}
