package org.kegver.evidence.sibling.ledger;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Policy;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;

/** What a row of the kind {@code policy} asks of a transcript. */
public final class RecordedPolicy {
  public static final String KIND = "policy";

  private RecordedPolicy() {}

  /**
   * The service's own rows name its offline routes; that of an import has {@code requireTicket}.
   */
  public static Policy read(JsonObject body, String route) throws FormatException {
    try {
      Policy policy =
          Policy.DEFAULT
              .withKeyTypes(
                  body.texts("keyTypes").stream().map(KeyType::of).collect(Collectors.toSet()))
              .withMaxTicketAge(Duration.parse(body.text("maxTicketAge")));
      if (body.has("requireTicket")) {
        policy = policy.withRequireTicket(body.flag("requireTicket"));
      } else if (body.texts("offlineRoutes").contains(route)) {
        return policy;
      } else {
        policy = policy.withRequireTicket(true);
      }
      return body.has("maxAttempt")
          ? policy.withMaxAttempt(Math.toIntExact(body.number("maxAttempt")))
          : policy;
    } catch (InputException | DateTimeException | ArithmeticException e) {
      throw new FormatException("the policy has a value that no policy can take");
    }
  }

  /** The body of the row for a plugin's policy. */
  public static Json ofPlugin(Policy policy) {
    return new Json()
        .put("keyTypes", policy.keyTypes())
        .put("maxTicketAge", policy.maxTicketAge())
        .put("maxAttempt", policy.maxAttempt().stream().boxed().findFirst())
        .put("requireTicket", policy.requireTicket())
        .put(
            "offlineRoutes", policy.requireTicket() ? List.of() : List.of(RecordedDecision.IMPORT));
  }
}
