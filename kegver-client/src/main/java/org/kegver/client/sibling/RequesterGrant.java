package org.kegver.client.sibling;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.KeyType;

/** The requester that the service authenticated the caller as, and what it may ask for. */
record RequesterGrant(String id, String subject, List<String> names, List<String> keyTypes) {
  private static final String PATH = "/api/v1/requester";

  static RequesterGrant of(HttpsCaller client) {
    return read(client.get(PATH).json());
  }

  /** Asks once and briefly. It is empty if the service is away, or refuses the credential. */
  static Optional<RequesterGrant> ifKnown(HttpsCaller client) {
    return client
        .getUnlessAway(PATH)
        .filter(answer -> answer.status() == 200)
        .map(answer -> read(answer.json()));
  }

  private static RequesterGrant read(ServiceAnswer.Members json) {
    return new RequesterGrant(
        json.text("requester"), json.text("subject"), json.texts("names"), json.texts("keyTypes"));
  }

  /** Whether the other id is that of another instance of the same workload. */
  boolean isSiblingOf(String other) {
    return id.matches("jwt-\\w+-\\w+")
        && !other.equals(id)
        && other.startsWith(id.substring(0, id.lastIndexOf('-') + 1));
  }

  /** The usual type if the policy allows it, or else the first that it does allow. */
  KeyType keyType(KeyType usual) {
    return Stream.concat(Stream.of(usual), Arrays.stream(KeyType.values()))
        .filter(type -> keyTypes.contains(type.code()))
        .findFirst()
        .orElse(usual);
  }
}
