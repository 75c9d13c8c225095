package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Holds what a command printed to the list of its fields. */
final class PromisedJson {
  private static final Promises LIST = Promises.read("json.txt");

  private PromisedJson() {}

  /** Each line must have every field, and each field a value in some line, to show its type. */
  static void assertShape(String shape, List<? extends JsonNode> lines) {
    Set<String> found = new TreeSet<>();
    lines.forEach(line -> describe("", line, found));

    LIST.only(shape).assertAre(Map.of(shape, found));
    Set<String> names = new TreeSet<>();
    found.forEach(item -> names.add(item.replaceFirst("\\W.*", "")));
    for (JsonNode line : lines) {
      assertThat(line.fieldNames()).toIterable().as(shape).hasSameElementsAs(names);
    }
  }

  private static void describe(String path, JsonNode value, Set<String> found) {
    if (value.isArray()) {
      value.forEach(item -> describe(path + "[]", item, found));
    } else if (value.isObject()) {
      value.forEachEntry(
          (name, field) -> describe(path.isEmpty() ? name : path + "." + name, field, found));
    } else if (!value.isNull()) {
      found.add(path + ": " + type(value));
    }
  }

  private static String type(JsonNode value) {
    if (!value.isTextual()) {
      return value.isBoolean() ? "boolean" : value.isIntegralNumber() ? "integer" : "fraction";
    }
    String text = value.textValue();
    if (text.matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{3})?Z")) {
      return "time";
    }
    if (text.matches("([0-9a-f]{64})+")) {
      return "hex";
    }
    return text.matches("([0-9A-F]{2}){8,}") ? "serial" : "text";
  }
}
