package org.kegver.web.internal.requester;

import java.util.Optional;
import org.kegver.evidence.sibling.ledger.Team;

/**
 * Who looks at or changes codes and enrollments.
 *
 * @param name as the ledger records it
 * @param team empty if no patterns limit what it may reach
 */
public record Actor(String name, Optional<Team> team) {
  /** The service itself, or someone whose role or certificate has been checked. */
  public static Actor unlimited(String name) {
    return new Actor(name, Optional.empty());
  }

  public boolean reaches(Requester requester) {
    return team.map(own -> own.covers(requester.grant().rule())).orElse(true);
  }
}
