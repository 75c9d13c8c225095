package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads and writes HTTP bodies. Content-Type is ignored: curl labels any body as a form, which
 * Spring would then decode, turning the plus signs of base64 into spaces.
 */
public final class Http {
  public static final String PEM = "application/x-pem-file";

  static final int MAX_BODY = 1 << 20;

  private static final JsonMapper STRICT =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  private Http() {}

  /** Every route reads its body here, so that a body of no stated length is limited too. */
  public static byte[] body(HttpServletRequest request) {
    try {
      byte[] body = request.getInputStream().readNBytes(MAX_BODY + 1);
      if (body.length > MAX_BODY) {
        throw tooLarge();
      }
      return body;
    } catch (IOException e) {
      throw Problems.brokenCall();
    }
  }

  static Refusal tooLarge() {
    return new Refusal(HttpStatus.CONTENT_TOO_LARGE, "too-large", "The body is larger than 1 MiB.");
  }

  /** Parses a JSON body. Jackson's messages are dropped, as they may quote a password. */
  public static <T> T json(HttpServletRequest request, Class<T> type) {
    try {
      T value = STRICT.readValue(body(request), type);
      if (value == null) {
        throw Refusal.badInput("The body must be a JSON object.");
      }
      return value;
    } catch (UnrecognizedPropertyException e) {
      throw Refusal.badInput("There is no field " + Text.quote(e.getPropertyName()) + ".");
    } catch (JacksonException e) {
      List<String> fields =
          e.getPath().stream()
              .map(JacksonException.Reference::getPropertyName)
              .filter(Objects::nonNull)
              .toList();
      throw Refusal.badInput(
          fields.isEmpty()
              ? "The body is not one JSON object with each field once."
              : "The field " + String.join(".", fields) + " has the wrong form.");
    }
  }

  public static ResponseEntity<byte[]> json(HttpStatus status, Json body) {
    return text(status, MediaType.APPLICATION_JSON_VALUE, body + "\n");
  }

  public static ResponseEntity<byte[]> text(HttpStatus status, String type, String body) {
    return ResponseEntity.status(status)
        .contentType(MediaType.parseMediaType(type))
        .body(body.getBytes(StandardCharsets.UTF_8));
  }
}
