package org.kegver.client.sibling;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A whole answer of the service. If it cannot be read as expected, the service has failed. */
final class ServiceAnswer {
  private static final JsonMapper JSON = new JsonMapper();
  private static final int MAX_DETAIL = 600;

  private final ServiceAddress service;
  private final int status;
  private final byte[] body;

  /**
   * A JSON object in an answer. It is read by name, since binding records by reflection would slow
   * the start of every command that calls the service.
   */
  record Members(ServiceAddress service, JsonNode object) {
    String text(String name) {
      return get(name, JsonNode::isString).stringValue();
    }

    Optional<String> optionalText(String name) {
      return object.hasNonNull(name) ? Optional.of(text(name)) : Optional.empty();
    }

    boolean flag(String name) {
      return get(name, JsonNode::isBoolean).booleanValue();
    }

    long number(String name) {
      return get(name, value -> value.isIntegralNumber() && value.canConvertToLong()).longValue();
    }

    List<Members> items(String name) {
      return get(name, JsonNode::isArray)
          .valueStream()
          .map(item -> new Members(service, item))
          .toList();
    }

    List<String> texts(String name) {
      return get(name, list -> list.isArray() && list.valueStream().allMatch(JsonNode::isString))
          .valueStream()
          .map(JsonNode::stringValue)
          .toList();
    }

    private JsonNode get(String name, Predicate<JsonNode> isValid) {
      if (!isValid.test(object.path(name))) {
        throw service.failure("sent an answer without a valid field " + name);
      }
      return object.path(name);
    }
  }

  ServiceAnswer(ServiceAddress service, int status, byte[] body) {
    this.service = service;
    this.status = status;
    this.body = body;
  }

  /** Text that is not JSON gives a node without members. */
  static JsonNode parse(byte[] text) {
    try {
      return JSON.readTree(text);
    } catch (JacksonException notJson) {
      return JSON.missingNode();
    }
  }

  int status() {
    return status;
  }

  /** The body through a reader of users' files, such as {@code Ticket::read}. */
  <T> T read(Function<byte[], T> reader) {
    try {
      return reader.apply(body);
    } catch (InputException e) {
      throw service.failure("sent an answer that cannot be used: " + e.getMessage());
    }
  }

  Members json() {
    JsonNode json = parse(body);
    if (!json.isObject()) {
      throw service.failure("sent an answer that is not a JSON object");
    }
    return new Members(service, json);
  }

  /** A refusal, if this is a problem that trying again will not cure. */
  Optional<ServiceException.Refused> refusal() {
    String code = member("code");
    boolean isFinal = (status / 100 == 4 && status != 429) || code.equals("issuer-refused");
    if (!isFinal || (member("detail") + member("title")).isEmpty()) {
      return Optional.empty();
    }
    int index = parse(body).path("index").asInt(-1);
    return Optional.of(
        new ServiceException.Refused(
            service.url() + " refused" + explanation(), status, code, index));
  }

  /** What the service says of the problem, safe to print after a clause. It may be empty. */
  String explanation() {
    String detail =
        Stream.of("detail", "reason", "title")
            .map(this::member)
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
    String verdict = member("verdict");
    String tags =
        Stream.of(
                member("code"),
                verdict.isEmpty() || verdict.equals("ok") ? "" : "verdict " + verdict)
            .filter(tag -> !tag.isEmpty())
            .collect(Collectors.joining(", "));
    return (tags.isEmpty() ? "" : " (" + tags + ")") + (detail.isEmpty() ? "" : ": " + detail);
  }

  private String member(String name) {
    JsonNode value = parse(body).path(name);
    String text = value.isString() ? value.stringValue() : "";
    return Text.printable(
        text.length() > MAX_DETAIL ? text.substring(0, MAX_DETAIL) + "..." : text);
  }
}
