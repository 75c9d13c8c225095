package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.kegver.evidence.internal.compact.EncodedNames;
import org.kegver.sibling.base.FormatException;

/** The part of {@link RuleCheck} that holds each team's account to its patterns and profiles. */
final class TeamCheck {
  private static final String OUTSIDE = "a team reaches outside its patterns or profiles";

  private final Map<String, Team> teams = new HashMap<>();
  private final Function<String, Optional<RequesterState>> requesters;
  private final Function<String, Optional<EncodedNames>> keys;
  private final Predicate<String> isAllowed;
  private final Function<Long, Optional<EncodedNames>> enrollments;

  /** Each function finds what the rows so far say of a requester, a key or an enrollment. */
  TeamCheck(
      Function<String, Optional<RequesterState>> requesters,
      Function<String, Optional<EncodedNames>> keys,
      Predicate<String> isAllowed,
      Function<Long, Optional<EncodedNames>> enrollments) {
    this.requesters = requesters;
    this.keys = keys;
    this.isAllowed = isAllowed;
    this.enrollments = enrollments;
  }

  /**
   * Throws if the row breaks a rule.
   *
   * @param hasGaps whether rows were left out, so that what is not known may still be in order
   */
  void accept(LedgerRow row, boolean hasGaps) throws FormatException {
    if (row instanceof LedgerAction.CreateAccount made) {
      Team.of(made).ifPresent(team -> teams.put(team.name(), team));
    } else if (row instanceof LedgerAction.CreateCode code) {
      code(code, hasGaps);
    } else if (row instanceof LedgerAction.DisableRequester action) {
      requester(action.actor(), action.requester(), hasGaps);
    } else if (row instanceof LedgerAction.ResetAttempts action) {
      requester(action.actor(), action.requester(), hasGaps);
    } else if (row instanceof LedgerAction.Revoke action) {
      names(action.actor(), enrollments.apply(action.enrollment()), hasGaps);
    } else if (row instanceof LedgerAction.RecordRevocation action) {
      require(!teams.containsKey(action.actor()), "a team records a revocation at another CA");
    } else if (row instanceof LedgerAction.MarkCompromised action) {
      // No names are kept of a key that was allowed and has no certificate here.
      names(
          action.actor(),
          keys.apply(action.keyHash()),
          hasGaps || isAllowed.test(action.keyHash()));
    }
  }

  private void code(LedgerAction.CreateCode code, boolean hasGaps) throws FormatException {
    Team team = teams.get(code.actor());
    require(
        code.team().equals(Optional.ofNullable(team).map(Team::name)) || (team == null && hasGaps),
        "it names another team than the one that made it");
    require(team == null || team.firstOutside(code.rule(), code.profile()).isEmpty(), OUTSIDE);
  }

  private void requester(String actor, String id, boolean hasGaps) throws FormatException {
    Team team = teams.get(actor);
    if (team != null) {
      Optional<RequesterState> found = requesters.apply(id);
      require(found.isEmpty() ? hasGaps : team.covers(found.orElseThrow().rule()), OUTSIDE);
    }
  }

  private void names(String actor, Optional<EncodedNames> found, boolean hasGaps)
      throws FormatException {
    Team team = teams.get(actor);
    if (team != null) {
      require(found.isEmpty() ? hasGaps : team.covers(found.orElseThrow().decode()), OUTSIDE);
    }
  }
}
