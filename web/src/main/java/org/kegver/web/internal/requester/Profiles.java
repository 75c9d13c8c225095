package org.kegver.web.internal.requester;

import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;

/** The profiles of this instance's settings, in the order of their names. */
public record Profiles(List<Profile> all) {
  public List<String> names() {
    return all.stream().map(Profile::name).toList();
  }

  public Optional<Profile> find(String name) {
    return all.stream().filter(profile -> profile.name().equals(name)).findFirst();
  }

  /** Refuses, as bad input, a name that someone gave for a new grant. */
  public Profile require(String name) {
    return find(name)
        .orElseThrow(
            () ->
                Refusal.badInput(
                    "There is no profile "
                        + Text.quote(name)
                        + ". The service has "
                        + names()
                        + "."));
  }
}
