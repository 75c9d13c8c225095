package org.kegver.evidence.internal.format;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.std.ToStringSerializerBase;
import tools.jackson.databind.type.LogicalType;

/**
 * Maps records to JSON and back with Jackson. No value is converted from another type, no name may
 * repeat, and only an {@link Optional} field may be null or missing. Bytes are base64.
 *
 * <p>Jackson's own messages quote the input, which may be secret, so an error here names only the
 * field.
 */
public final class StrictJson {
  private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59Z");

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .withCoercionConfig(
              LogicalType.Textual,
              text ->
                  text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
          .changeDefaultNullHandling(usual -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .withConfigOverride(
              Optional.class,
              optional ->
                  optional.setNullHandling(JsonSetter.Value.construct(Nulls.SET, Nulls.FAIL)))
          .changeDefaultVisibility(usual -> usual.withIsGetterVisibility(Visibility.NONE))
          .addModule(
              new SimpleModule()
                  .addDeserializer(Instant.class, fromText(StrictJson::time))
                  .addDeserializer(
                      Bytes.class, fromText(text -> Bytes.of(Base64.getDecoder().decode(text))))
                  .addSerializer(
                      new ToStringSerializerBase(Bytes.class) {
                        @Override
                        public String valueToString(Object bytes) {
                          return Base64.getEncoder().encodeToString(((Bytes) bytes).toArray());
                        }
                      }))
          .build();

  private StrictJson() {}

  public static ObjectNode object(String text) throws FormatException {
    try {
      if (MAPPER.readTree(text) instanceof ObjectNode object) {
        return object;
      }
      throw new FormatException("it is not a JSON object");
    } catch (JacksonException e) {
      throw new FormatException("it is not JSON");
    }
  }

  public static <T> T read(String text, Class<T> type) throws FormatException {
    return read(object(text), type);
  }

  public static <T> T read(ObjectNode object, Class<T> type) throws FormatException {
    try {
      return MAPPER.treeToValue(object, type);
    } catch (UnrecognizedPropertyException e) {
      throw new FormatException("it has a field that does not belong there");
    } catch (JacksonException e) {
      if (e.getCause() instanceof FormatException ours) {
        throw ours;
      }
      throw wrong(
          e.getPath().stream()
              .map(JacksonException.Reference::getPropertyName)
              .filter(Objects::nonNull)
              .collect(Collectors.joining(".")));
    }
  }

  /**
   * Converts a record or a tree to {@link Json}, which writes the text. That keeps it printable,
   * and keeps the stored hashes of policies and imported records independent of Jackson's version.
   */
  public static Json write(Object value) {
    Json json = new Json();
    JsonNode tree = value instanceof JsonNode node ? node : MAPPER.valueToTree(value);
    tree.forEachEntry((name, field) -> json.put(name, plain(field)));
    return json;
  }

  /** Decodes a hexadecimal field that must hold exactly {@code size} bytes. */
  public static Bytes hex(String field, String text, int size) throws FormatException {
    if (text.length() != 2 * size || !text.chars().allMatch(HexFormat::isHexDigit)) {
      throw wrong(field);
    }
    return Bytes.fromHex(text);
  }

  private static @Nullable Object plain(JsonNode node) {
    return switch (node.getNodeType()) {
      case OBJECT -> write(node);
      case ARRAY -> node.valueStream().map(StrictJson::plain).toList();
      case NUMBER -> node.numberValue();
      case BOOLEAN -> node.booleanValue();
      case STRING -> node.stringValue();
      default -> null;
    };
  }

  /** A time must be in whole milliseconds, since no hash would cover finer digits. */
  private static Instant time(String text) {
    Instant time = Instant.parse(text);
    if (time.isBefore(Instant.EPOCH)
        || time.isAfter(LAST_TIME)
        || !time.equals(Instant.ofEpochMilli(time.toEpochMilli()))) {
      throw new DateTimeException("no ledger holds this time");
    }
    return time;
  }

  private static <T> ValueDeserializer<T> fromText(Function<String, T> parse) {
    return new ValueDeserializer<>() {
      @Override
      public T deserialize(JsonParser json, DeserializationContext context) {
        return parse.apply(context.readValue(json, String.class));
      }
    };
  }

  private static FormatException wrong(String field) {
    return new FormatException("the field " + field + " is missing or has the wrong form");
  }
}
