package org.kegver.web.internal.tables;

import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.Granting;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.ledger.SealedRow;

/** The tables of requesters, their codes and their tickets. A code's hash is its row's annex. */
record RequesterTables(Sql sql, SealedRow stored) {
  /** The annex of an adopted ticket whose row does not say that a certificate asked for it. */
  static final String BY_CERTIFICATE = "certificate";

  void apply(LedgerRow row) {
    if (row instanceof Granting made) {
      add(made);
    }
    if (row instanceof LedgerAction.CreateCode code) {
      sql.update(
          "update requesters set code_hash = ?, expires_at = ?, max_uses = ? where id = ?",
          Optional.of(stored.annex()).filter(hash -> !hash.isEmpty()),
          code.expiresAt(),
          code.uses(),
          code.requester());
    } else if (row instanceof LedgerAction.EndCode end) {
      sql.update(
          "update requesters set expires_at = ? where id = ?",
          stored.entry().time().minusMillis(1),
          end.requester());
    } else if (row instanceof LedgerAction.EndTickets) {
      sql.update(
          "insert into ticket_ends (seq, ended_at) values (?, ?)",
          stored.seq(),
          stored.entry().time());
    } else if (row instanceof LedgerAction.ResetAttempts reset) {
      setAttempts(reset.requester(), 0);
    } else if (row instanceof LedgerAction.DisableRequester disable) {
      sql.update("update requesters set disabled = true where id = ?", disable.requester());
      if (WorkloadIdentity.owns(disable.requester())) {
        sql.update(
            "update requesters set disabled = true where id like ?", disable.requester() + "-%");
      }
    } else if (row instanceof LedgerRow.NewTicket ticket) {
      add(ticket);
    }
  }

  void setAttempts(String id, int attempts) {
    sql.update("update requesters set attempts = ? where id = ?", attempts, id);
  }

  /** Spends a use of the code, or with −1 gives one back. */
  void addUses(String id, int change) {
    sql.update("update requesters set uses = uses + ? where id = ?", change, id);
  }

  private void add(Granting made) {
    sql.update(
        "insert into requesters (id, seq, label, subject, names, uses, attempts, disabled) values (?, ?, ?, ?, ?, 0, 0, false)",
        made.requester(),
        stored.seq(),
        made.label(),
        made.subject(),
        String.join("\n", made.names()));
    Names granted = made.granted();
    sql.update(
        "insert into grants (requester_id, subject_der, names_der) values (?, ?, ?)",
        made.requester(),
        granted.subject().encoded().hex(),
        AltName.encode(granted.altNames()).hex());
    if (made.patterns().isPresent() || made.profile().isPresent()) {
      sql.update(
          "insert into grant_details (requester_id, patterns, profile, team) values (?, ?, ?, ?)",
          made.requester(),
          String.join("\n", made.patterns().orElse(List.of())),
          made.profile().orElse(""),
          made.team().orElse(""));
    }
  }

  private void add(LedgerRow.NewTicket ticket) {
    sql.update(
        "insert into tickets (binding, seq, requester_id, ticket_hash, issued_at, by_code, used) values (?, ?, ?, ?, ?, ?, false)",
        ticket.binding(),
        stored.seq(),
        ticket.requester(),
        Bytes.utf8(ticket.ticket()).sha256().hex(),
        stored.entry().time(),
        ticket.clientKey().isEmpty() && !stored.annex().equals(BY_CERTIFICATE));
    if (ticket.clientKey().isPresent()) {
      sql.update(
          "insert into ticket_clients (binding, key_hash) values (?, ?)",
          ticket.binding(),
          ticket.clientKey());
    }
    setAttempts(ticket.requester(), ticket.attempt());
  }
}
