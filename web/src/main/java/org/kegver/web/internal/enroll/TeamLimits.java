package org.kegver.web.internal.enroll;

import java.util.ArrayList;
import java.util.List;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Which enrollments a team may see and revoke, by the names in their sealed rows. */
@Component
public record TeamLimits(JdbcClient db, Ledger ledger, Decisions decisions, Requesters requesters) {
  public boolean shows(Actor actor, EnrollmentRow row) {
    return actor.team().map(team -> isOwn(actor, team, row)).orElse(true);
  }

  /** Another team's enrollment is refused just as one that does not exist. */
  public void requireShown(Actor actor, long enrollment) {
    if (!shows(actor, decisions.get(enrollment))) {
      throw Refusal.notFound("enrollment");
    }
  }

  /**
   * Refuses a revocation that reaches beyond a team. Anyone can put another's key into a request,
   * so a key is the team's only if it was allowed, and never for other names.
   */
  RevocationTargets.Target confine(Actor actor, RevocationTargets.Target target) {
    if (actor.team().isPresent()
        && !(target.enrollments().stream().allMatch(row -> shows(actor, row))
            && target.keys().stream().allMatch(key -> isOwnKey(actor, key)))) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "outside-team",
          "This reaches a key or a certificate that is not your team's, so nothing was revoked."
              + " Keep it to one certificate and its key, or ask an administrator.");
    }
    return target;
  }

  private boolean isOwnKey(Actor actor, String keyHash) {
    List<EnrollmentRow> allowed =
        db.sql("select * from enrollments where key_hash = ? and state <> ?")
            .params(keyHash, EnrollmentState.REFUSED.toString())
            .query(EnrollmentRow::read)
            .list();
    return !allowed.isEmpty()
        && allowed.stream().allMatch(row -> shows(actor, row) && wasAllowed(row.seq(), keyHash));
  }

  private boolean wasAllowed(long seq, String keyHash) {
    LedgerRow.Decision decision = ledger.read(seq, LedgerRow.Decision.class);
    return decision.isAllowed() && decision.report().keyHash().filter(keyHash::equals).isPresent();
  }

  private boolean isOwn(Actor actor, Team team, EnrollmentRow row) {
    LedgerRow.Decision decision = ledger.read(row.seq(), LedgerRow.Decision.class);
    List<Names> all = new ArrayList<>();
    try {
      all.add(Names.of(Request.read(decision.requestFile())));
      if (row.certificate().isPresent()) {
        all.add(Names.of(Certificate.decode(decisions.certificateOf(row).certificate())));
      }
    } catch (FormatException unreadable) {
      return false;
    }
    // Anyone can ask for the team's names and be refused, which says nothing about the team.
    return all.stream().allMatch(team::covers)
        && (decision.isAllowed()
            || requesters.find(decision.requester()).filter(actor::reaches).isPresent());
  }
}
