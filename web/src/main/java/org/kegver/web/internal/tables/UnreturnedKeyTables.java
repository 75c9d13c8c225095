package org.kegver.web.internal.tables;

import java.util.Optional;
import java.util.Set;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.web.internal.Tally;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.ledger.SealedRow;

/** Marks and counts the verified keys that went to another CA, until a certificate comes back. */
record UnreturnedKeyTables(Sql sql, SealedRow stored) {
  private static final Set<String> ROUTES = Set.of("any-ca", "step-ca");

  private record Marked(long seq, long decidedAt, String unreturned) {}

  void apply(LedgerRow row) {
    if (row instanceof LedgerRow.Decision decision) {
      // A key that is sent again on the same route is still one key.
      if (decision.receipt().isPresent()
          && ROUTES.contains(decision.route())
          && !sql.exists(
              "enrollments where key_hash = ? and route = ? and first_seq is not null and seq <> ?",
              decision.report().keyHash(),
              decision.route(),
              stored.seq())) {
        sql.update("update enrollments set unreturned = route where seq = ?", stored.seq());
        count(stored.entry().time().toEpochMilli(), decision.route(), 1);
      }
    }
  }

  void add(RecordedCertificate recorded) {
    EnrollmentRow enrollment = recorded.enrollment();
    // What our own issuer signs for the same key does not tell what the other CA did.
    if (enrollment.route() == Route.IMPORT || ROUTES.contains(enrollment.route().toString())) {
      returned(enrollment.keyHash());
    }
  }

  private void returned(Optional<String> keyHash) {
    for (Marked key :
        sql.list(
            Marked.class,
            "select seq, decided_at, unreturned from enrollments where key_hash = ? and unreturned is not null",
            keyHash)) {
      sql.update("update enrollments set unreturned = null where seq = ?", key.seq());
      count(key.decidedAt(), key.unreturned(), -1);
    }
  }

  private void count(long decidedAt, String route, int change) {
    TallyGroup.NONE.count(sql, Tally.UNRETURNED, Tally.UNRETURNED.bucket(decidedAt), route, change);
  }
}
