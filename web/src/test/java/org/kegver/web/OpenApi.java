package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds a live answer against the schema that openapi.json gives for its route and status. */
final class OpenApi {
  private static final JsonNode DOCUMENT =
      JsonMapper.shared().readTree(OpenApi.class.getResourceAsStream("/openapi.json"));

  private OpenApi() {}

  static void assertDescribes(Reply reply, JsonNode body) {
    String path = reply.response().uri().getRawPath();
    String type = reply.header("Content-Type").split(";", 2)[0];
    if (!path.startsWith("/api/v1/") || path.equals("/api/v1/openapi.json")) {
      return;
    }
    String place = reply.status() + " of " + path + ", body";
    if (type.equals("application/problem+json")) {
      assertFits(body, DOCUMENT.requiredAt("/components/schemas/Problem"), place);
    } else if (type.equals("application/json")) {
      JsonNode answer =
          operation(reply.response().request().method(), path)
              .required("responses")
              .required(String.valueOf(reply.status()));
      assertFits(body, answer.required("content").required(type).required("schema"), place);
    }
  }

  private static JsonNode operation(String method, String path) {
    return DOCUMENT
        .required("paths")
        .propertyStream()
        .filter(route -> path.matches(route.getKey().replaceAll("\\{\\w+}", "[^/]+")))
        .findFirst()
        .orElseThrow(() -> new AssertionError("openapi.json lacks " + path))
        .getValue()
        .required(method.toLowerCase(Locale.ROOT));
  }

  /** Stricter than JSON Schema: every field must be described. */
  private static void assertFits(JsonNode value, JsonNode schema, String place) {
    if (schema.has("$ref")) {
      assertFits(value, DOCUMENT.requiredAt(schema.get("$ref").asString().substring(1)), place);
      return;
    }
    String type =
        value.isIntegralNumber() ? "integer" : value.getNodeType().name().toLowerCase(Locale.ROOT);
    assertThat(schema.required("type").toString()).as(place).contains(type);
    if (schema.has("enum")) {
      assertThat(schema.get("enum").values()).as(place).contains(value);
    }
    if (value.isString() && schema.has("pattern")) {
      assertThat(value.asString()).as(place).matches(schema.get("pattern").asString());
    } else if (value.isArray()) {
      value.forEach(item -> assertFits(item, schema.required("items"), place + "[]"));
    } else if (value.isObject()) {
      JsonNode fields = schema.required("properties");
      assertThat(value.propertyNames())
          .as(place)
          .containsAll(schema.required("required").valueStream().map(JsonNode::asString).toList())
          .isSubsetOf(fields.propertyNames());
      value.forEachEntry((name, field) -> assertFits(field, fields.get(name), place + "." + name));
    }
  }
}
