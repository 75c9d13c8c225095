package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the service answered. */
public record Reply(HttpResponse<byte[]> response) {
  public int status() {
    return response.statusCode();
  }

  /** The header's first value, or the empty text. */
  public String header(String name) {
    return response.headers().firstValue(name).orElse("");
  }

  public byte[] bytes() {
    return response.body();
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  /** Fails if this is an answer of the API that openapi.json does not describe so. */
  public JsonNode json() {
    JsonNode json = JsonMapper.shared().readTree(bytes());
    OpenApi.assertDescribes(this, json);
    return json;
  }

  /** A field of the JSON object, as text. */
  public String field(String name) {
    return json().required(name).asString();
  }

  public Reply assertStatus(int expected) {
    assertThat(status()).as("status of %s", this).isEqualTo(expected);
    return this;
  }

  /** Fails unless this is a whole problem of RFC 9457, with this status and code. */
  public Reply assertProblem(int status, String code) {
    assertStatus(status);
    assertThat(header("Content-Type")).as("%s", this).startsWith("application/problem+json");
    assertThat(field("code")).as("%s", this).isEqualTo(code);
    assertThat(json().required("status").asInt()).isEqualTo(status);
    assertThat(field("title")).isNotBlank();
    assertThat(field("detail")).isNotBlank();
    return this;
  }

  @Override
  public String toString() {
    return "%s %s: %d %s"
        .formatted(response.request().method(), response.uri().getRawPath(), status(), text());
  }
}
