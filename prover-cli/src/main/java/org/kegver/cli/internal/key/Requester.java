package org.kegver.cli.internal.key;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.KeyType;
import org.kegver.cli.internal.remote.Answer;
import org.kegver.cli.internal.remote.Client;
import tools.jackson.databind.JsonNode;

/** Who the service takes the caller for, and what that requester may ask for. */
public record Requester(String id, String subject, List<String> names, List<String> keyTypes) {
  public static Requester of(Client client) {
    Answer answer = client.get("/api/v1/requester");
    JsonNode json = answer.json();
    return new Requester(
        answer.text(json, "requester"),
        answer.text(json, "subject"),
        answer.texts(json, "names"),
        answer.texts(json, "keyTypes"));
  }

  /** The usual type if the policy allows it, or else the first that it does allow. */
  KeyType keyType(KeyType usual) {
    return Stream.concat(Stream.of(usual), Arrays.stream(KeyType.values()))
        .filter(type -> keyTypes.contains(type.code()))
        .findFirst()
        .orElse(usual);
  }
}
