package org.kegver.sibling.base;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes one JSON object on one line, with its fields in the order given. No JSON library is used,
 * because it would have to be installed in every CA that hosts this code.
 */
public final class Json {
  private final Map<String, String> fields = new LinkedHashMap<>();

  /** Adds a field. A value that is no number, boolean, collection or Json becomes a string. */
  public Json put(String name, @Nullable Object value) {
    fields.put(name, render(value));
    return this;
  }

  public Json putAll(Json other) {
    fields.putAll(other.fields);
    return this;
  }

  @Override
  public String toString() {
    return fields.entrySet().stream()
        .map(field -> render(field.getKey()) + ":" + field.getValue())
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static String render(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return render(optional.orElse(null));
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(Json::render).collect(Collectors.joining(",", "[", "]"));
    }
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Json) {
      return String.valueOf(value);
    }
    return '"' + Text.printable(value.toString().replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }
}
