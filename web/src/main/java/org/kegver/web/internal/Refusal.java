package org.kegver.web.internal;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** A refused call. Routes turn it into an RFC 9457 problem, and pages into a message. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final HttpStatus status;
  private final String code;
  private final LinkedHashMap<String, Object> members = new LinkedHashMap<>();
  private @Nullable Duration retryAfter;

  /** The code is stable; the detail is a sentence or two that say what to do. */
  public Refusal(HttpStatus status, String code, String detail) {
    super(detail, null, false, false);
    this.status = status;
    this.code = code;
  }

  public static Refusal badInput(String detail) {
    return new Refusal(HttpStatus.BAD_REQUEST, "bad-input", detail);
  }

  public static Refusal notFound(String what) {
    return new Refusal(HttpStatus.NOT_FOUND, "not-found", "There is no such " + what + ".");
  }

  public static Refusal unavailable(String code, String detail, Duration wait) {
    return new Refusal(HttpStatus.SERVICE_UNAVAILABLE, code, detail).retryAfter(wait);
  }

  /** Adds a member to the problem, such as the verdict. */
  public Refusal with(String name, Object value) {
    members.put(name, value);
    return this;
  }

  public Refusal retryAfter(Duration wait) {
    this.retryAfter = wait;
    return this;
  }

  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  public HttpStatus status() {
    return status;
  }

  public String code() {
    return code;
  }

  public Map<String, Object> members() {
    return new LinkedHashMap<>(members);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
