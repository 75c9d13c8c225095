package org.kegver.web.internal.requester;

import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;

/** Reads a team's patterns and profiles from the sealed row that made its account. */
@Component
public record Teams(JdbcClient db, Ledger ledger) {
  private static final String AUTHORITY = "ROLE_TEAM";

  public static boolean isTeam(Authentication account) {
    return account.getAuthorities().stream().anyMatch(one -> AUTHORITY.equals(one.getAuthority()));
  }

  /** The account behind a token. */
  public Actor actor(Authentication account) {
    return actor(account.getName(), isTeam(account));
  }

  public Actor actor(String name, boolean isTeam) {
    return isTeam ? new Actor(name, Optional.of(get(name))) : Actor.unlimited(name);
  }

  public Team get(String name) {
    return db.sql("select created_seq from account_rows where name = ?")
        .param(name)
        .query(Long.class)
        .optional()
        .map(seq -> ledger.read(seq, LedgerAction.CreateAccount.class))
        .filter(made -> made.account().equals(name))
        .flatMap(made -> FormatException.asInput(() -> Team.of(made)))
        .orElseThrow(
            () -> new Refusal(HttpStatus.FORBIDDEN, "forbidden", "No ledger row makes this team."));
  }
}
