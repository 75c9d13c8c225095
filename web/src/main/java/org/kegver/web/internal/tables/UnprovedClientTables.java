package org.kegver.web.internal.tables;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Tally;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.ledger.SealedRow;

/**
 * The clients that a stricter mode would refuse, and their counts. A client is a requester. Behind
 * step-ca or a grant of patterns there are many hosts, so there it is each set of names.
 */
record UnprovedClientTables(Sql sql, SealedRow stored) {
  /** A client may come back after its certificate's end, and step-ca does not tell us that end. */
  private static final int LISTED_DAYS = 90;

  private static final String STEP_CA = "";
  private static final String CLIENT = "requester_id = ? and names_hash = ?";

  private record Listed(
      long seq, String profile, String team, String refusedFrom, String refusal, long lastDay) {}

  void apply(LedgerRow row) {
    if (row instanceof LedgerAction.DisableRequester disable) {
      remove("requester_id = ?", disable.requester());
      if (WorkloadIdentity.owns(disable.requester())) {
        remove("requester_id like ?", disable.requester() + "-%");
      }
    }
  }

  /** Keeps the client listed for as long as its certificate lasts. */
  void add(RecordedCertificate recorded) {
    long expiry = Tally.UNPROVED.bucket(recorded.certificate().notAfter().toEpochMilli());
    for (Listed client : find("seq = ? and last_day < ?", recorded.enrollment().seq(), expiry)) {
      count(client, client.lastDay(), -1);
      count(client, expiry, 1);
      sql.update("update unproved_clients set last_day = ? where seq = ?", expiry, client.seq());
    }
  }

  void decided(LedgerRow.Decision row, Optional<Request> request) {
    // An import tells of the past, and of a CA to which our mode does not apply.
    if (row.imported().isPresent() || (row.receipt().isEmpty() && row.withoutProof().isEmpty())) {
      return;
    }
    Names names = request.map(Names::of).orElse(Names.NONE);
    String holders =
        KeyHistory.holders(Optional.empty(), names).stream()
            .distinct()
            .sorted()
            .collect(Collectors.joining());
    String namesHash = Bytes.utf8(holders).sha256().hex();
    boolean stepCa = row.route().equals(Route.STEP_CA.toString());
    if (stepCa || row.receipt().isPresent()) {
      remove(CLIENT, STEP_CA, namesHash);
    }
    if (!stepCa || row.receipt().isPresent()) {
      if (sql.exists("grant_details where requester_id = ? and patterns <> ''", row.requester())) {
        remove(CLIENT, row.requester(), namesHash);
      } else {
        remove("requester_id = ?", row.requester());
      }
    }
    row.withoutProof()
        .ifPresent(why -> insert(row, why, stepCa ? STEP_CA : row.requester(), namesHash));
  }

  private void insert(
      LedgerRow.Decision row, WithoutProof why, String requester, String namesHash) {
    TallyGroup group = TallyGroup.of(sql, requester);
    Listed client =
        new Listed(
            stored.seq(),
            group.profile(),
            group.team(),
            (why.objection().isPresent() ? Mode.IF_PRESENT : Mode.ENFORCE).toString(),
            why.objection().orElse("not-verified"),
            Tally.UNPROVED.bucket(stored.entry().time().toEpochMilli()) + LISTED_DAYS);
    List<String> names = row.report().names();
    sql.update(
        """
        insert into unproved_clients (seq, requester_id, names_hash, names, profile, team, refused_from, refusal, last_day)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        client.seq(),
        requester,
        namesHash,
        SearchTables.lines(names.isEmpty() ? List.of(SearchTables.title(row)) : names),
        client.profile(),
        client.team(),
        client.refusedFrom(),
        client.refusal(),
        client.lastDay());
    count(client, client.lastDay(), 1);
  }

  private void remove(String condition, Object... values) {
    for (Listed client : find(condition, values)) {
      count(client, client.lastDay(), -1);
      sql.update("delete from unproved_clients where seq = ?", client.seq());
    }
  }

  private List<Listed> find(String condition, Object... values) {
    return sql.list(
        Listed.class,
        "select seq, profile, team, refused_from, refusal, last_day from unproved_clients where "
            + condition,
        values);
  }

  private void count(Listed client, long day, int change) {
    new TallyGroup(client.profile(), client.team())
        .count(sql, Tally.UNPROVED, day, client.refusedFrom() + " " + client.refusal(), change);
  }
}
