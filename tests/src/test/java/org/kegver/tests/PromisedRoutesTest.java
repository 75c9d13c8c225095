package org.kegver.tests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * The service's RoutesTest holds openapi.json to what the service does. This holds it to what was
 * promised, so that the two cannot change together unnoticed.
 */
class PromisedRoutesTest {
  @Test
  void routesAndFieldsAreThoseOfTheList() throws IOException {
    JsonNode api =
        new ObjectMapper()
            .readTree(Build.ROOT.resolve("web/src/main/resources/openapi.json").toFile());
    Map<String, Set<String>> found = new TreeMap<>();
    for (var path : api.required("paths").properties()) {
      for (var method : path.getValue().properties()) {
        found.put(
            method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(),
            route(method.getValue()));
      }
    }
    for (var schema : api.at("/components/schemas").properties()) {
      found.put(schema.getKey(), new TreeSet<>());
      describe("", "", schema.getValue(), found.get(schema.getKey()));
    }

    Promises.read("routes.txt").assertAre(found);
  }

  private static Set<String> route(JsonNode operation) {
    Set<String> items = new TreeSet<>();
    for (JsonNode parameter : operation.path("parameters")) {
      String name = parameter.required("in").asText() + " " + parameter.required("name").asText();
      describe(
          name,
          parameter.path("required").asBoolean() ? "" : " optional",
          parameter.required("schema"),
          items);
    }
    body("takes", operation.path("requestBody"), items);
    for (var answer : operation.required("responses").properties()) {
      if (answer.getKey().startsWith("2")) {
        body("answers " + answer.getKey(), answer.getValue(), items);
      }
    }
    return items;
  }

  private static void body(String lead, JsonNode body, Set<String> items) {
    for (var content : body.path("content").properties()) {
      items.add(
          (lead + " " + content.getKey() + " " + type(content.getValue().path("schema"))).strip());
    }
    if (!body.isMissingNode() && !body.has("content")) {
      items.add(lead);
    }
  }

  private static void describe(String path, String need, JsonNode schema, Set<String> items) {
    if (schema.has("items")) {
      describe(path + "[]", need, schema.get("items"), items);
      return;
    }
    if (!path.isEmpty()) {
      items.add(path + ": " + type(schema) + need);
    }
    for (String values : new String[] {"enum", "examples"}) {
      schema
          .path(values)
          .valueStream()
          .filter(JsonNode::isTextual)
          .forEach(value -> items.add((path + " = " + value.asText()).strip()));
    }
    for (var field : schema.path("properties").properties()) {
      boolean required =
          schema
              .path("required")
              .valueStream()
              .anyMatch(name -> name.asText().equals(field.getKey()));
      describe(
          (path.isEmpty() ? "" : path + ".") + field.getKey(),
          required ? "" : " optional",
          field.getValue(),
          items);
    }
  }

  private static String type(JsonNode schema) {
    if (schema.has("$ref")) {
      return schema.get("$ref").asText().replaceFirst(".*/", "");
    }
    return (schema.path("type").toString().replaceAll("[\\[\\]\"]", "").replace(",", " or ")
            + " "
            + schema.path("format").asText()
            + schema.path("pattern").asText()
            + schema.path("contentEncoding").asText())
        .strip();
  }
}
