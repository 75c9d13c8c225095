package org.kegver.cli.internal.verify;

import org.jspecify.annotations.Nullable;
import org.kegver.evidence.sibling.ledger.JsonObject;
import org.kegver.sibling.base.FormatException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.json.JsonMapper;

/** The parser that ca-plugin's readers are given. Only they load Jackson. */
public final class StrictJson {
  public static final JsonObject.Parser PARSER = StrictJson::parse;

  private static final JsonMapper MAPPER =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private StrictJson() {}

  private static @Nullable Object parse(String text) throws FormatException {
    try {
      return MAPPER.readValue(text, Object.class);
    } catch (JacksonException quotesTheInput) {
      throw new FormatException("it is not JSON");
    }
  }
}
