package org.kegver.web.internal.restore;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.LostRevocations;
import org.kegver.web.internal.enroll.OutsideRevocations;
import org.kegver.web.internal.enroll.RevocationTargets;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.JournalEntry;
import org.kegver.web.internal.ledger.RestoreCheck;
import org.springframework.stereotype.Component;

/**
 * Repeats lost revocations and marks. A restored ledger gives the lost rows' numbers to other rows,
 * so a certificate is found by its hash.
 */
@Component
record RepeatedRevocations(
    RestoreCheck check,
    Decisions decisions,
    Revocations revocations,
    RevocationTargets targets,
    LostRevocations lostRevocations,
    KeyHistory keys,
    OutsideRevocations outside) {
  private static final String COMPROMISE = RevocationReason.KEY_COMPROMISE.toString();

  /** Marks follow the orders, so that a revocation which has a line of its own keeps its time. */
  void repeat(RestoreWriter out, List<JournalEntry> lost) {
    for (JournalEntry entry : lost) {
      LedgerRow row = entry.row().orElse(null);
      if (row instanceof LedgerAction.Revoke order) {
        repeat(
            out,
            entry,
            order.enrollment(),
            order.reason(),
            order.firstAt().orElse(entry.recordedAt()));
      } else if (row instanceof LedgerRow.Revocation done) {
        repeat(out, entry, done.enrollment(), done.reason().orElse(COMPROMISE), entry.recordedAt());
      } else if (row instanceof LedgerAction.RevokeLost order) {
        revoke(out, order);
      }
    }
    for (JournalEntry entry : lost) {
      if (entry.row().orElse(null) instanceof LedgerAction.MarkCompromised mark
          && !keys.isCompromised(mark.keyHash())) {
        out.add(new LedgerAction.MarkCompromised(Restoration.ACTOR, mark.keyHash(), mark.reason()));
        targets
            .key(mark.keyHash(), false)
            .enrollments()
            .forEach(row -> revoke(out, row, COMPROMISE, entry.recordedAt()));
      }
    }
    for (JournalEntry entry : lost) {
      if (entry.row().orElse(null) instanceof LedgerAction.RecordRevocation done
          && check.holds(done.enrollment(), entry.decision())) {
        outside.toRepeat(Restoration.ACTOR, done).forEach(out::add);
      }
    }
  }

  private void repeat(
      RestoreWriter out, JournalEntry entry, long enrollment, String reason, Instant time) {
    // The backup may have the enrollment while it was pending, and would then issue for it anew.
    if (check.holds(enrollment, entry.decision())) {
      revoke(out, decisions.get(enrollment), reason, time);
    }
    entry
        .certificate()
        .map(
            issued ->
                new LedgerAction.RevokeLost(
                    Restoration.ACTOR,
                    issued.issuer(),
                    IssuingCas.id(issued.chain()),
                    issued.certificate(),
                    reason,
                    time))
        .ifPresent(order -> revoke(out, order));
  }

  private void revoke(RestoreWriter out, LedgerAction.RevokeLost order) {
    String hash = order.certificate().sha256().hex();
    Optional<EnrollmentRow> known = decisions.withCertificate(hash);
    if (known.isPresent()) {
      revoke(out, known.orElseThrow(), order.reason(), order.firstAt());
    } else if (isStricter(
        order.reason(), lostRevocations.find(hash).map(LostRevocations.Entry::reason))) {
      out.add(order);
    }
  }

  private void revoke(RestoreWriter out, EnrollmentRow row, String reason, Instant time) {
    if ((row.state() == EnrollmentState.ISSUED || row.state() == EnrollmentState.PENDING)
        && isStricter(reason, revocations.reason(row.seq()))) {
      out.add(
          new LedgerAction.Revoke(
              Restoration.ACTOR,
              row.seq(),
              row.certificate().map(EnrollmentRow.Issued::serial),
              reason,
              Optional.of(time)));
    }
  }

  private static boolean isStricter(String reason, Optional<RevocationReason> present) {
    return present
        .map(first -> first != RevocationReason.KEY_COMPROMISE && reason.equals(COMPROMISE))
        .orElse(true);
  }
}
