package org.kegver.evidence.sibling.ledger;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;

/**
 * What a team's account may grant, see and revoke. The service decides by this, and the check of
 * its ledger judges by it.
 *
 * @param profiles those that its codes may have; a code that names none gets the first
 */
public record Team(String name, List<NamePattern> patterns, List<String> profiles) {
  /** The role of a team's account. */
  public static final String ROLE = "team";

  /** Empty if the account has another role. */
  public static Optional<Team> of(LedgerAction.CreateAccount made) throws FormatException {
    return made.role().equals(ROLE)
        ? Optional.of(
            new Team(
                made.account(),
                NamePattern.parseAll(made.patterns().orElse(List.of())),
                made.profiles().orElse(List.of())))
        : Optional.empty();
  }

  /** The first thing in a code that the team may not grant, as in {@code the name "DNS:a"}. */
  public Optional<String> firstOutside(GrantRule code, Optional<String> profile) {
    return profile.filter(profiles::contains).isEmpty()
        ? Optional.of("the profile " + Text.quote(profile.orElse("")))
        : new GrantRule(Names.NONE, patterns).firstOutside(code);
  }

  /**
   * Whether the names are the team's alone. An organisation in the subject names no holder, so it
   * does not count here, although the team cannot grant one.
   */
  public boolean covers(Names names) {
    List<AltName> own = own(names);
    return !own.isEmpty() && names.addedTo(new Names(DistinguishedName.EMPTY, own)).isEmpty();
  }

  /** Whether all that a requester may ask for is the team's. */
  public boolean covers(GrantRule grant) {
    return grant.granted().isEmpty()
        ? !grant.patterns().isEmpty() && includes(grant.patterns())
        : covers(grant.granted()) && includes(grant.patterns());
  }

  private boolean includes(List<NamePattern> others) {
    return others.stream().allMatch(other -> patterns.stream().anyMatch(p -> p.includes(other)));
  }

  private List<AltName> own(Names names) {
    Stream<AltName> commonNames =
        names.subject().values("CN").stream()
            .flatMap(text -> FormatException.orEmpty(() -> AltName.parse(text)).stream());
    return Stream.concat(names.altNames().stream(), commonNames)
        .filter(found -> patterns.stream().anyMatch(pattern -> pattern.matches(found)))
        .toList();
  }
}
