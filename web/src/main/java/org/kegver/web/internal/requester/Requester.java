package org.kegver.web.internal.requester;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.kegver.sibling.pkix.AltName;

/**
 * Someone who enrolls: the holder of a code and of the certificates that came from it, or the
 * subject of a client certificate from another CA.
 *
 * @param seq the ledger row that added it
 * @param attempts its tickets since its last new key was certified
 */
public record Requester(
    String id,
    long seq,
    String label,
    Grant grant,
    Optional<Code> code,
    int attempts,
    boolean disabled) {
  /**
   * Whether its code is meant for several hosts, each with names of its own. A host's addresses and
   * the www and wildcard forms of its name do not count as further hosts.
   */
  public boolean isForManyHosts() {
    Map<AltName.Kind, Set<String>> byKind =
        grant.granted().altNames().stream()
            .collect(
                Collectors.groupingBy(
                    AltName::kind,
                    Collectors.mapping(
                        name -> name.value().replaceFirst("^(?:www|\\*)\\.", ""),
                        Collectors.toSet())));
    return code.filter(limits -> limits.maxUses() > 1).isPresent()
        && byKind.entrySet().stream()
            .filter(
                kind -> kind.getKey() != AltName.Kind.IP || !byKind.containsKey(AltName.Kind.DNS))
            .anyMatch(kind -> kind.getValue().size() > 1);
  }

  /** The limits of an enrollment code. The code itself is stored only as a hash. */
  public record Code(Instant expiresAt, int maxUses, int uses) {}
}
