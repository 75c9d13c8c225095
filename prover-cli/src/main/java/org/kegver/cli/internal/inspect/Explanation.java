package org.kegver.cli.internal.inspect;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;

/** What is said about one file, collected once and shown as text or as JSON. */
final class Explanation {
  private final String summary;
  private final Json json = new Json();
  private final List<Consumer<PrintWriter>> text = new ArrayList<>();
  private final Map<String, Integer> sizes = new LinkedHashMap<>();
  private boolean hasLines;
  private int status = Exit.OK;

  Explanation(FileKind kind, Bytes der, String summary) {
    this(kind.code(), summary);
    String whole =
        switch (kind) {
          case REQUEST -> "request";
          case CERTIFICATE -> "certificate";
          default -> "file";
        };
    sizes.put("the whole " + whole, der.length());
  }

  Explanation(String kind, String summary) {
    this.summary = summary;
    json.put("kind", kind).put("summary", summary).put("alsoHolds", List.of());
  }

  /** A labelled value, and its field in JSON. */
  Explanation fact(String label, String field, Object value) {
    json.put(field, value);
    return line(label, value);
  }

  /** Sets fields to null until a later fact fills them, so that a kind's JSON has one shape. */
  Explanation unknown(String... fields) {
    for (String field : fields) {
      json.put(field, null);
    }
    return this;
  }

  /** A labelled value for the text alone. A list gives a line for each item. */
  Explanation line(String label, Object value) {
    hasLines = true;
    List<?> items = value instanceof List<?> list ? list : List.of(value);
    String lead = String.format(Locale.ROOT, "  %-18s", label);
    for (Object item : items.isEmpty() ? List.of("") : items) {
      String shown = item instanceof Boolean yes ? (yes ? "yes" : "no") : item.toString();
      text.add(out -> TextLayout.paragraph(out, lead, shown.isEmpty() ? "none" : shown));
    }
    return this;
  }

  /** A titled list of sentences, and its field in JSON. */
  Explanation list(String title, String field, List<String> sentences) {
    json.put(field, sentences);
    return text(out -> TextLayout.list(out, title, sentences));
  }

  Explanation meaning(String... sentences) {
    return list("What this means", "meaning", List.of(sentences));
  }

  Explanation notProved(String... sentences) {
    return list("What this does not prove", "notProved", List.of(sentences));
  }

  Explanation text(Consumer<PrintWriter> part) {
    text.add(part);
    return this;
  }

  Explanation fields(Json fields) {
    json.putAll(fields);
    return this;
  }

  Explanation size(String part, int bytes) {
    sizes.put(part, bytes);
    return this;
  }

  Explanation sizes(String indent, Map<String, Integer> parts) {
    parts.forEach((part, length) -> size(indent + part, length));
    return this;
  }

  Explanation status(int exitStatus) {
    this.status = exitStatus;
    return this;
  }

  int status() {
    return status;
  }

  Json json() {
    return json.put(
        "sizes",
        sizes.entrySet().stream()
            .map(
                size -> new Json().put("part", size.getKey().strip()).put("bytes", size.getValue()))
            .toList());
  }

  void print(PrintWriter out) {
    TextLayout.paragraph(out, "", summary);
    if (hasLines) {
      out.println();
    }
    text.forEach(part -> part.accept(out));
    if (sizes.isEmpty()) {
      return;
    }
    out.println();
    out.println("Size in bytes, without the text encoding");
    sizes.forEach(
        (part, bytes) -> out.println(String.format(Locale.ROOT, "  %,7d  %s", bytes, part)));
  }
}
