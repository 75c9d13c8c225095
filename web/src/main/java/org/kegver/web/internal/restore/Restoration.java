package org.kegver.web.internal.restore;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.kegver.web.internal.ledger.BackupMarker;
import org.kegver.web.internal.ledger.Checkpoints;
import org.kegver.web.internal.ledger.Journal;
import org.kegver.web.internal.ledger.JournalEntry;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.RestoreCheck;
import org.kegver.web.internal.params.JointParameters;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Makes a restored database safe, in one write, before the service listens. The files that show the
 * restore go only afterwards, so a start that is killed finds it again. Repeating adds nothing.
 */
@Component
record Restoration(
    RestoreCheck check,
    Ledger ledger,
    Journal journal,
    Checkpoints checkpoints,
    RepeatedRevocations revocations,
    RepeatedAccountChanges accounts,
    Requesters requesters,
    JointParameters joint,
    JdbcClient db,
    DataFolder folder,
    Clock clock)
    implements InitializingBean {
  static final String ACTOR = "(restore)";
  private static final Logger LOG = LoggerFactory.getLogger(Restoration.class);

  @Override
  public void afterPropertiesSet() {
    if (check.isRestored()) {
      restore();
    }
    journal.start();
    BackupMarker.remove(folder);
  }

  @EventListener(ContextRefreshedEvent.class)
  void started() {
    check.noteBegun();
  }

  private void restore() {
    List<JournalEntry> kept = journal.inFiles();
    List<JournalEntry> lost =
        kept.stream().filter(entry -> !check.holds(entry.seq(), entry.hash())).toList();
    Set<String> known = kept.stream().map(JournalEntry::hash).collect(Collectors.toSet());
    List<JournalEntry> unknown =
        journal.inLedger().stream().filter(entry -> !known.contains(entry.hash())).toList();
    Map<String, Integer> done = new TreeMap<>();
    ledger.run(
        writer -> {
          RestoreWriter out = new RestoreWriter(writer, done);
          if (!check.isRecorded()) {
            accept(out);
          }
          lost.forEach(entry -> entry.row().ifPresent(row -> repeat(out, entry, row)));
          revocations.repeat(out, lost);
          accounts.repeat(out, kept, unknown);
        });
    journal.setAside(clock.instant());
    checkpoints.resumeAfterRestore();
    LOG.atWarn()
        .addKeyValue("lastRow", check.headAtStart())
        .addKeyValue("actions", done.toString())
        .log(
            check.isRecorded()
                ? "the restore was accepted before, and this instance has added what its journal had"
                : "a restore was accepted: unused tickets and codes have ended, and the journal's actions were repeated; see \"After a restore\" in docs/ca/backup.md");
    if (!check.hasJournal()) {
      LOG.warn(
          "this instance had no journal, so repeat by hand each revocation, compromise, distrust, disabled requester and change to an account since the backup; and install any joint parameters again, or the service uses self-made ones");
    }
  }

  private void accept(RestoreWriter out) {
    out.add(new LedgerAction.AcceptRestore(ACTOR, check.headAtStart(), check.lost()));
    out.add(new LedgerAction.EndTickets(ACTOR));
    // A spent code gets a use back if the issuer refuses its pending enrollment.
    db.sql(
            "select id from requesters where expires_at >= ? and not disabled and (uses < max_uses"
                + " or id in (select requester_id from enrollments where state = ? and used_code)) order by seq")
        .params(out.writer().now().toEpochMilli(), EnrollmentState.PENDING.toString())
        .query((row, number) -> row.getString(1))
        .list()
        .forEach(id -> out.add(new LedgerAction.EndCode(ACTOR, id)));
    // Someone may have signed out since the backup.
    db.sql("delete from spring_session").update();
  }

  private void repeat(RestoreWriter out, JournalEntry entry, LedgerRow row) {
    if (row instanceof LedgerRow.ParameterSet set) {
      if (joint.repeat(out.writer(), ACTOR, set, entry.recordedAt(), entry.annex())) {
        out.done().merge("joint parameters", 1, Integer::sum);
      }
    } else if (row instanceof LedgerAction.DisableRequester order) {
      disable(out, order.requester());
    } else if (row instanceof LedgerAction.DistrustParameters order
        && exists(
            "parameter_sets where fingerprint = ? and (distrusted_from is null or distrusted_from > ?)",
            order.fingerprint(),
            order.from().toEpochMilli())) {
      out.add(
          new LedgerAction.DistrustParameters(
              ACTOR, order.fingerprint(), order.from(), order.reason()));
    }
  }

  /**
   * A code that is newer than the backup is gone. But a JWT or another CA's certificate would make
   * its requester again, so that one is made now, with no names.
   */
  private void disable(RestoreWriter out, String id) {
    if (!id.startsWith(Requesters.CODE_ID_PREFIX)) {
      requesters.ensure(out.writer(), id, "Disabled before a restore", Grant.NOTHING);
    }
    if (exists("requesters where id = ? and not disabled", id)) {
      out.add(new LedgerAction.DisableRequester(ACTOR, id));
    }
  }

  private boolean exists(String from, Object... values) {
    return db.sql("select 1 from " + from)
        .params(values)
        .query(Integer.class)
        .optional()
        .isPresent();
  }
}
