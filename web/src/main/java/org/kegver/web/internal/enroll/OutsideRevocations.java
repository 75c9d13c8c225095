package org.kegver.web.internal.enroll;

import java.time.Clock;
import java.util.List;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.web.internal.HexInput;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.stereotype.Component;

/**
 * The owed revocations that only another CA can carry out. The service cannot see that CA's CRL, so
 * it takes an administrator's word that one is done.
 */
@Component
public record OutsideRevocations(
    Ledger ledger,
    Decisions decisions,
    Revocations revocations,
    RevocationHistory history,
    Issuer issuer,
    IssuingCas cas,
    Clock clock) {
  private static final int MAX_NOTE = 500;

  /** Whether the revocation is owed at a CA that the service does not call. */
  public boolean isOwed(EnrollmentRow row) {
    return row.revocationOwed()
        && row.certificate()
            .map(held -> ledger.readAsStored(held.seq(), LedgerRow.Issued.class))
            .filter(this::isOurs)
            .isEmpty();
  }

  private boolean isOurs(LedgerRow.Issued issued) {
    return issued.issuer().equals(issuer.name())
        || IssuingCas.id(issued.chain())
            .flatMap(cas::find)
            .filter(IssuingCas.Ca::isBuiltIn)
            .isPresent();
  }

  /** The serial numbers of the enrollment's unexpired certificates. */
  public List<String> serials(EnrollmentRow row) {
    return decisions.withEachCertificate(row).stream()
        .flatMap(one -> one.certificate().stream())
        .filter(held -> !clock.instant().isAfter(held.notAfter()))
        .map(EnrollmentRow.Issued::serial)
        .toList();
  }

  /**
   * Refuses what {@link #record} would refuse, and returns whether that would change anything.
   *
   * @param revoked the serial numbers that the CA has revoked. They must include all of the
   *     enrollment's, so that a certificate which came back meanwhile stays owed.
   */
  public boolean check(EnrollmentRow row, List<String> revoked) {
    if (!row.revocationOwed()
        && (row.revokedAt().isPresent() || history.recorded(row.seq()).isPresent())) {
      return false;
    }
    if (!isOwed(row)) {
      throw Refusal.badInput(
          row.revocationOwed()
              ? "The service's own issuer signed this certificate, so only that issuer can confirm the revocation."
              : "No revocation is owed for this enrollment. First revoke it here, or mark its key.");
    }
    List<String> given = revoked.stream().map(HexInput::serial).toList();
    for (String serial : serials(row)) {
      if (!given.contains(serial)) {
        throw Refusal.badInput(
            "This enrollment also has the certificate with the serial number "
                + serial
                + ". Have that revoked too, and name it.");
      }
    }
    return true;
  }

  /** Takes the enrollment off the list of owed revocations. Returns whether it was on it. */
  public boolean record(String actor, long enrollment, List<String> revoked, String note) {
    if (note.codePoints().noneMatch(Character::isLetterOrDigit) || note.length() > MAX_NOTE) {
      throw Refusal.badInput(
          "Give a note of at most " + MAX_NOTE + " characters that says where it was revoked.");
    }
    return ledger.write(
        writer -> {
          EnrollmentRow row = decisions.get(enrollment);
          boolean changes = check(row, revoked);
          if (changes) {
            rows(actor, row, note.strip()).forEach(writer::append);
          }
          return changes;
        });
  }

  /** The rows that repeat a record which a restore lost; none if more is owed than it settled. */
  public List<LedgerAction> toRepeat(String actor, LedgerAction.RecordRevocation lost) {
    EnrollmentRow row = decisions.get(lost.enrollment());
    return isOwed(row)
            && lost.serials().containsAll(serials(row))
            && lost.reason().equals(reason(row))
        ? rows(actor, row, lost.note())
        : List.of();
  }

  /** A debt that comes from a mark alone gets its order first, which the ledger's rules ask for. */
  private List<LedgerAction> rows(String actor, EnrollmentRow row, String note) {
    String reason = reason(row);
    LedgerAction done =
        new LedgerAction.RecordRevocation(actor, row.seq(), serials(row), reason, note);
    return history.order(row.seq()).isPresent()
        ? List.of(done)
        : List.of(
            new LedgerAction.Revoke(
                actor, row.seq(), row.certificate().map(EnrollmentRow.Issued::serial), reason),
            done);
  }

  private String reason(EnrollmentRow row) {
    return revocations.reason(row.seq()).orElse(RevocationReason.KEY_COMPROMISE).toString();
  }
}
