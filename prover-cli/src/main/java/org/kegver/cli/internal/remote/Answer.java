package org.kegver.cli.internal.remote;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Text;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A whole answer of the service. What it cannot be read as is the peer's failure. */
public final class Answer {
  private static final JsonMapper JSON = new JsonMapper();
  private static final int MAX_DETAIL = 600;

  private final Peer peer;
  private final int status;
  private final byte[] body;

  Answer(Peer peer, int status, byte[] body) {
    this.peer = peer;
    this.status = status;
    this.body = body;
  }

  int status() {
    return status;
  }

  public byte[] bytes() {
    return body.clone();
  }

  /** The body through a reader of users' files, such as {@code Ticket::read}. */
  public <T> T read(Function<byte[], T> reader) {
    try {
      return reader.apply(body);
    } catch (InputException e) {
      throw peer.failure("sent an answer that cannot be used: " + e.getMessage());
    }
  }

  /** The body as a JSON object. */
  public JsonNode json() {
    return object().orElseThrow(() -> peer.failure("sent an answer that is not a JSON object"));
  }

  /** A field that must be a string, of this answer or of an object in it. */
  public String text(JsonNode object, String field) {
    return string(object.path(field), field);
  }

  /** A field that must be a string, null or absent. */
  public Optional<String> optionalText(JsonNode object, String field) {
    return object.hasNonNull(field) ? Optional.of(text(object, field)) : Optional.empty();
  }

  /** A field that must be true or false. */
  public boolean flag(JsonNode object, String field) {
    if (!object.path(field).isBoolean()) {
      throw lacks(field);
    }
    return object.path(field).booleanValue();
  }

  /** A field that must be a whole number. */
  public long number(JsonNode object, String field) {
    if (!object.path(field).isIntegralNumber() || !object.path(field).canConvertToLong()) {
      throw lacks(field);
    }
    return object.path(field).longValue();
  }

  /** A field that must be a list. */
  public List<JsonNode> items(JsonNode object, String field) {
    if (!object.path(field).isArray()) {
      throw lacks(field);
    }
    return object.path(field).valueStream().toList();
  }

  /** A field that must be a list of strings. */
  public List<String> texts(JsonNode object, String field) {
    return items(object, field).stream().map(item -> string(item, field)).toList();
  }

  /** A refusal, if this is a problem that trying again will not cure. */
  Optional<RefusedException> refusal() {
    String code = member("code");
    boolean isFinal = (status / 100 == 4 && status != 429) || code.equals("issuer-refused");
    if (!isFinal || (member("detail") + member("title")).isEmpty()) {
      return Optional.empty();
    }
    int index = object().map(json -> json.path("index").asInt(-1)).orElse(-1);
    return Optional.of(
        new RefusedException(peer.url() + " refused" + explanation(), status, code, index));
  }

  /** What the service says of it, safe to print, to follow a clause. It may be empty. */
  String explanation() {
    String detail = firstOf("detail", "reason", "title");
    String code = member("code");
    String verdict = member("verdict");
    String tags =
        Stream.of(code, verdict.isEmpty() || verdict.equals("ok") ? "" : "verdict " + verdict)
            .filter(tag -> !tag.isEmpty())
            .collect(Collectors.joining(", "));
    return (tags.isEmpty() ? "" : " (" + tags + ")") + (detail.isEmpty() ? "" : ": " + detail);
  }

  private String firstOf(String... names) {
    return Stream.of(names).map(this::member).filter(s -> !s.isEmpty()).findFirst().orElse("");
  }

  private String member(String name) {
    String text =
        object()
            .map(json -> json.path(name))
            .filter(JsonNode::isString)
            .map(JsonNode::stringValue)
            .orElse("");
    return Text.printable(
        text.length() > MAX_DETAIL ? text.substring(0, MAX_DETAIL) + "..." : text);
  }

  private Optional<JsonNode> object() {
    try {
      return Optional.of(JSON.readTree(body)).filter(JsonNode::isObject);
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }

  private String string(JsonNode value, String field) {
    if (!value.isString()) {
      throw lacks(field);
    }
    return value.stringValue();
  }

  private PeerException lacks(String field) {
    return peer.failure("sent an answer without a valid field " + field);
  }
}
