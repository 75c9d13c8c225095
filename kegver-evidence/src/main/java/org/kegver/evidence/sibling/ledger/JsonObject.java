package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;

/** A JSON object that someone else wrote. An error names the field, and never quotes a value. */
public final class JsonObject {
  /** The front ends bring the parser, so that no JSON library travels into a CA with the plugin. */
  public interface Parser {
    /** Maps in their order, lists, texts, numbers, booleans and nulls. A name twice is an error. */
    @Nullable Object parse(String text) throws FormatException;

    default JsonObject object(String text) throws FormatException {
      return of(parse(text), "it is not a JSON object");
    }
  }

  private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59Z");

  private final Map<?, ?> fields;

  private JsonObject(Map<?, ?> fields) {
    this.fields = fields;
  }

  /** Whether the field is there, and not null. */
  public boolean has(String name) {
    return fields.get(name) != null;
  }

  public String text(String name) throws FormatException {
    return get(name, String.class);
  }

  public Optional<String> optionalText(String name) throws FormatException {
    return has(name) ? Optional.of(text(name)) : Optional.empty();
  }

  public long number(String name) throws FormatException {
    return fields.get(name) instanceof Integer small ? small : get(name, Long.class);
  }

  public Optional<Long> optionalNumber(String name) throws FormatException {
    return has(name) ? Optional.of(number(name)) : Optional.empty();
  }

  public boolean flag(String name) throws FormatException {
    return get(name, Boolean.class);
  }

  /** A time in whole milliseconds, since finer digits would be under no hash. */
  public Instant time(String name) throws FormatException {
    try {
      Instant time = Instant.parse(text(name));
      if (time.isBefore(Instant.EPOCH)
          || time.isAfter(LAST_TIME)
          || !time.equals(Instant.ofEpochMilli(time.toEpochMilli()))) {
        throw wrong(name);
      }
      return time;
    } catch (DateTimeException e) {
      throw wrong(name);
    }
  }

  public Bytes hex(String name, int size) throws FormatException {
    return hex(name, text(name), size);
  }

  public List<Bytes> hexList(String name, int size) throws FormatException {
    List<Bytes> all = new ArrayList<>();
    for (String text : texts(name)) {
      all.add(hex(name, text, size));
    }
    return all;
  }

  public Optional<Bytes> base64(String name) throws FormatException {
    return has(name) ? Optional.of(base64(name, text(name))) : Optional.empty();
  }

  public List<Bytes> base64List(String name) throws FormatException {
    List<Bytes> all = new ArrayList<>();
    for (String text : texts(name)) {
      all.add(base64(name, text));
    }
    return all;
  }

  public List<String> texts(String name) throws FormatException {
    List<?> items = get(name, List.class);
    if (!items.stream().allMatch(String.class::isInstance)) {
      throw wrong(name);
    }
    return items.stream().map(String.class::cast).toList();
  }

  public JsonObject object(String name) throws FormatException {
    return new JsonObject(get(name, Map.class));
  }

  public List<JsonObject> objects(String name) throws FormatException {
    List<JsonObject> all = new ArrayList<>();
    for (Object item : get(name, List.class)) {
      all.add(of(item, wrong(name).getMessage()));
    }
    return all;
  }

  /** Refuses further fields, where they would seem to be signed and not be. */
  public JsonObject only(String... names) throws FormatException {
    require(
        Set.of(names).containsAll(fields.keySet()), "it has a field that does not belong there");
    return this;
  }

  /** The same object to write again, less these fields. */
  public Json without(String... names) {
    Json json = new Json();
    fields.forEach(
        (name, value) -> {
          if (!List.of(names).contains(name.toString())) {
            json.put(name.toString(), writable(value));
          }
        });
    return json;
  }

  private static @Nullable Object writable(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> Optional.ofNullable(writable(item))).toList();
    }
    return value instanceof Map<?, ?> map ? new JsonObject(map).without() : value;
  }

  private static JsonObject of(@Nullable Object value, String otherwise) throws FormatException {
    if (value instanceof Map<?, ?> map) {
      return new JsonObject(map);
    }
    throw new FormatException(otherwise);
  }

  private <T> T get(String name, Class<T> type) throws FormatException {
    Object value = fields.get(name);
    if (value == null || !type.isInstance(value)) {
      throw wrong(name);
    }
    return type.cast(value);
  }

  private static Bytes hex(String name, String text, int size) throws FormatException {
    if (text.length() != 2 * size || !text.chars().allMatch(HexFormat::isHexDigit)) {
      throw wrong(name);
    }
    return Bytes.fromHex(text);
  }

  private static Bytes base64(String name, String text) throws FormatException {
    try {
      return Bytes.of(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw wrong(name);
    }
  }

  private static FormatException wrong(String name) {
    return new FormatException("the field " + name + " is missing or has the wrong form");
  }
}
