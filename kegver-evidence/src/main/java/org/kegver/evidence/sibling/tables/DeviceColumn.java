package org.kegver.evidence.sibling.tables;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column of a device list holds, by its heading. */
enum DeviceColumn {
  /** Names that must be DNS names or IP addresses. */
  HOSTS("dns(names?)?|hosts?|hostnames?|fqdns?|ips?|ipaddress(es)?"),
  NAMES("names|sans?|emails?|uris?"),
  /** Holds the device's names, unless another column gives the names or the subject. */
  NAME("name|devices?|devicename"),
  SUBJECT("subject|dn"),
  PATTERNS("patterns?"),
  PROFILE("profile"),
  LABEL("label"),
  DAYS("days"),
  USES("uses"),
  OTHER(".*");

  private static final Pattern SPACING = Pattern.compile("[\\s_-]");

  private final Pattern headings;

  DeviceColumn(String headings) {
    this.headings = Pattern.compile(headings);
  }

  static DeviceColumn of(String heading) {
    String word = SPACING.matcher(heading.toLowerCase(Locale.ROOT)).replaceAll("");
    return Stream.of(values())
        .filter(column -> column.headings.matcher(word).matches())
        .findFirst()
        .orElse(OTHER);
  }

  boolean holdsNames() {
    return this == HOSTS || this == NAMES;
  }

  boolean grants() {
    return holdsNames() || this == NAME || this == SUBJECT || this == PATTERNS;
  }
}
