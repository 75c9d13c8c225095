package org.kegver.web.internal.pages;

/** An item under "Needs attention". The link, if not empty, is a path of ours. */
record Attention(String tone, String title, String note, String link) {
  /** A list opens at its results, which on a narrow screen lie below the form. */
  public String target() {
    return link.startsWith("/enrollments?") || link.startsWith("/certificates?")
        ? link + "#results"
        : link;
  }
}
