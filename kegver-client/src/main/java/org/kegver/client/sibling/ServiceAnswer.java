package org.kegver.client.sibling;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;

/** A whole answer of the service. If it cannot be read as expected, the service has failed. */
record ServiceAnswer(ServiceAddress service, int status, Bytes body) {

  private static final int MAX_DETAIL = 600;

  /** The members of a JSON object in an answer. One that is null counts as absent. */
  record Members(ServiceAddress service, Map<?, ?> object) {
    String text(String name) {
      return as(String.class, object.get(name), name);
    }

    Optional<String> optionalText(String name) {
      return object.get(name) == null ? Optional.empty() : Optional.of(text(name));
    }

    boolean flag(String name) {
      return as(Boolean.class, object.get(name), name);
    }

    long number(String name) {
      return as(Long.class, object.get(name), name);
    }

    List<Members> items(String name) {
      List<?> items = as(List.class, object.get(name), name);
      return items.stream().map(item -> new Members(service, as(Map.class, item, name))).toList();
    }

    List<String> texts(String name) {
      List<?> items = as(List.class, object.get(name), name);
      return items.stream().map(item -> as(String.class, item, name)).toList();
    }

    private <T> T as(Class<T> type, @Nullable Object value, String name) {
      if (value == null || !type.isInstance(value)) {
        throw service.failure("sent an answer without a valid field " + name);
      }
      return type.cast(value);
    }
  }

  /** Parses the body with a file reader such as {@code Ticket::read}. */
  <T> T read(Function<byte[], T> reader) {
    try {
      return reader.apply(body.toArray());
    } catch (InputException e) {
      throw service.failure("sent an answer that cannot be used: " + e.getMessage());
    }
  }

  Members json() {
    return new Members(
        service,
        JsonObjects.read(body.toArray())
            .orElseThrow(() -> service.failure("sent an answer that is not a JSON object")));
  }

  /** A refusal, if this is a problem that trying again will not cure. */
  Optional<ServiceException.Refused> refusal() {
    String code = member("code");
    boolean isFinal = (status / 100 == 4 && status != 429) || code.equals("issuer-refused");
    if (!isFinal || (member("detail") + member("title")).isEmpty()) {
      return Optional.empty();
    }
    int index =
        json().object().get("index") instanceof Long item && item == item.intValue()
            ? item.intValue()
            : -1;
    return Optional.of(
        new ServiceException.Refused(
            service.url() + " refused" + explanation(), status, code, index));
  }

  /** Whether the service has stopped issuing, which only its operator can end. */
  boolean needsOperator() {
    return member("code").equals("tables-differ");
  }

  /** Release 0.1.0 answers an unknown route with the same code, so only the words can tell. */
  boolean isUnknownCertificate() {
    return status == 404 && member("detail").equals("There is no such certificate.");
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
    String text =
        JsonObjects.read(body.toArray()).orElse(Map.of()).get(name) instanceof String value
            ? value
            : "";
    return Text.printable(
        text.length() > MAX_DETAIL ? text.substring(0, MAX_DETAIL) + "..." : text);
  }
}
