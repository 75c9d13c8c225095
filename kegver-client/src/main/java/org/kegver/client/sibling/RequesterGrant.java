package org.kegver.client.sibling;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;

/** The requester that the service authenticated the caller as, and what it may ask for. */
record RequesterGrant(
    String id,
    String subject,
    List<String> names,
    List<String> keyTypes,
    List<String> patterns,
    boolean forManyHosts,
    boolean issues) {
  private static final String PATH = "/api/v1/requester";

  static RequesterGrant of(HttpsCaller client) {
    return read(client.get(PATH).json());
  }

  /** As {@link #of}, for a caller that is about to ask for a certificate. */
  static RequesterGrant forCertificate(HttpsCaller client) {
    RequesterGrant requester = of(client);
    if (!requester.issues()) {
      throw new ServiceException.Refused(
          "this service issues no certificates; use `kegver request --plain-out`, and take that CSR to your CA");
    }
    return requester;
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
        json.text("requester"),
        json.text("subject"),
        json.texts("names"),
        json.texts("keyTypes"),
        // A service of release 0.1.0 sends none of these.
        json.object().containsKey("patterns") ? json.texts("patterns") : List.of(),
        json.object().containsKey("forManyHosts") && json.flag("forManyHosts"),
        !json.object().containsKey("issues") || json.flag("issues"));
  }

  /** Fails unless the choices or the grant say which names this one host is to have. */
  void requireNames(KeyChoices choices) {
    if (!choices.names().isEmpty()) {
      return;
    }
    if (forManyHosts) {
      throw new InputException(
          "this code is for several hosts, with "
              + Text.count(names.size(), "name")
              + "; give this host's own with --san");
    }
    if (!patterns.isEmpty() && names.isEmpty() && choices.subject() == null) {
      throw new InputException(
          "give this host's names with --san, within "
              + Text.printable(String.join(", ", patterns)));
    }
  }

  /** The names for a workload's renewal: those held if all are still granted, or else none. */
  List<String> namesKeptFrom(Certificate held) {
    List<String> its = FormatException.asInput(() -> Names.of(held)).texts();
    return names.containsAll(its) ? its : List.of();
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
