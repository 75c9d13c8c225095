package org.kegver.web.internal.enroll;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.kegver.KeyType;
import org.kegver.ca.sibling.Rules;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Profiles;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** This instance's policy, and the ledger row that records it. Each decision names that row. */
@Component
public final class PolicyInForce {

  private final Rules rules;
  private final LedgerRow.PolicyVersion body;
  private final long seq;

  PolicyInForce(
      PolicySettings settings, DataFolder folder, Ledger ledger, JdbcClient db, Profiles profiles) {

    Arrays.stream(Route.values()).forEach(settings::forRoute);
    List<Path> files = settings.blocklists().stream().map(folder::file).toList();
    this.rules = Rules.withBlocklists(files);
    this.body =
        new LedgerRow.PolicyVersion(
            settings.keyTypes().stream().sorted().map(KeyType::code).toList(),
            settings.maxTicketAge().toString(),
            Optional.of(settings.maxAttempt()),
            Optional.of(settings.maxNewKeys()),
            Optional.of(settings.maxKeyAge().toString()),
            Optional.empty(),
            Optional.of(settings.offlineRoutes().stream().sorted().map(Route::toString).toList()),
            Optional.of(rules.blocklistDigest().hex()),
            Optional.of(profiles.all()),
            Optional.of(settings.mode()).filter(mode -> mode != Mode.ENFORCE).map(Mode::toString));
    this.seq = ledger.write(writer -> recordIfNew(ledger, writer, db, body));
  }

  public Rules rules() {
    return rules;
  }

  Mode mode(Route route, Optional<String> profile) {
    return body.modeFor(route.toString(), profile);
  }

  public long seq() {
    return seq;
  }

  private static long recordIfNew(
      Ledger ledger, Ledger.Writer writer, JdbcClient db, LedgerRow body) {
    String digest = Bytes.utf8(body.json().toString()).sha256().hex();
    Optional<Long> latest =
        db.sql(
                "select seq from policies where digest = ? and seq = (select max(seq) from policies)")
            .param(digest)
            .query(Long.class)
            .optional();
    return latest
        .filter(found -> records(ledger, found, body))
        .orElseGet(() -> writer.append(body));
  }

  /** Certificates get the profiles of this row, so a changed table must not choose another. */
  private static boolean records(Ledger ledger, long seq, LedgerRow body) {
    try {
      return ledger.read(seq, LedgerRow.PolicyVersion.class).equals(body);
    } catch (Refusal damaged) {
      return false;
    }
  }
}
