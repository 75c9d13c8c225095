package org.kegver.tests;

import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A list under {@code promised}: each heading, with its items indented below it. */
record Promises(String file, Map<String, Set<String>> items) {
  static Promises read(String file) {
    Map<String, Set<String>> items = new TreeMap<>();
    Set<String> current = Set.of();
    try {
      for (String line :
          Files.readAllLines(Build.ROOT.resolve("tests/src/test/resources/promised/" + file))) {
        if (line.startsWith(" ")) {
          current.add(line.strip());
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          current = items.computeIfAbsent(line, heading -> new TreeSet<>());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Promises(file, items);
  }

  Promises only(String heading) {
    return new Promises(
        file, items.containsKey(heading) ? Map.of(heading, items.get(heading)) : Map.of());
  }

  /** What is new fails too, so that nothing is promised by accident. */
  void assertAre(Map<String, Set<String>> found) {
    String lost = missing(items, found);
    String added = missing(found, items);
    if (!(lost + added).isEmpty()) {
      fail(
          "Promised in %s, and gone or changed, which breaks users' programs:%n%s%nNew; add it there if it is to stay for good:%n%s",
          file, lost, added);
    }
  }

  private static String missing(Map<String, Set<String>> from, Map<String, Set<String>> in) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(from)
        .forEach(
            (heading, all) -> {
              Set<String> rest = new TreeSet<>(all);
              rest.removeAll(in.getOrDefault(heading, Set.of()));
              if (!rest.isEmpty() || !in.containsKey(heading)) {
                text.append(heading).append('\n');
                rest.forEach(item -> text.append("  ").append(item).append('\n'));
              }
            });
    return text.toString();
  }
}
