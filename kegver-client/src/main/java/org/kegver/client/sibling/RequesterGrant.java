package org.kegver.client.sibling;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.KeyType;

/** The requester that the service authenticated the caller as, and what it may ask for. */
record RequesterGrant(String id, String subject, List<String> names, List<String> keyTypes) {
  static RequesterGrant of(HttpsCaller client) {
    ServiceAnswer.Members json = client.get("/api/v1/requester").json();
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
