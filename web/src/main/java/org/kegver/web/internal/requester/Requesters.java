package org.kegver.web.internal.requester;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.tables.DeviceList;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.SealedRow;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The requesters, their codes, and their counts of uses and attempts. */
@Component
public record Requesters(JdbcClient db, Ledger ledger) {
  public static final String CODE_PREFIX = "kgv_code_";
  public static final int MAX_BATCH = DeviceList.MAX_DEVICES;

  private static final String SELECT =
      "select * from requesters left join grants on requester_id = id ";
  private static final int MAX_LABEL = 200;
  private static final Duration MAX_LIFE = Duration.ofDays(DeviceList.MAX_DAYS);

  /** What a new code is to allow. */
  public record Order(String label, Grant grant, Duration life, int uses) {
    public Order {
      if (label.length() > MAX_LABEL || label.codePoints().anyMatch(Text::isControl)) {
        throw Refusal.badInput(
            "A label has at most " + MAX_LABEL + " characters, and no control character.");
      }
      if (life.isNegative() || life.isZero() || life.compareTo(MAX_LIFE) > 0 || uses < 1) {
        throw Refusal.badInput("A code lasts up to 3650 days, and has at least one use.");
      }
    }
  }

  /** A new code, which is shown this once. */
  public record Created(Requester requester, String code) {
    @Override
    public String toString() {
      return "Created[" + requester.id() + "]";
    }
  }

  /** Makes a requester and a code for each order: all of them, or none. */
  public List<Created> create(String actor, List<Order> orders) {
    if (orders.isEmpty() || orders.size() > MAX_BATCH) {
      throw Refusal.badInput("Ask for 1 to " + MAX_BATCH + " codes at a time.");
    }
    return ledger.write(
        writer ->
            orders.stream()
                .map(order -> create(writer, actor, order, RandomSecrets.create(CODE_PREFIX)))
                .toList());
  }

  public Created create(Ledger.Writer writer, String actor, Order order, String code) {
    String id = "code-" + RandomSecrets.random(8).hex();
    Instant expiresAt = writer.now().plus(order.life());
    Grant grant = order.grant();
    String label =
        !order.label().isBlank()
            ? order.label()
            : grant.names().isEmpty() ? grant.subject() : grant.names().get(0);
    writer.append(
        new LedgerAction.CreateCode(
            actor,
            id,
            label,
            grant.subject(),
            grant.names(),
            expiresAt,
            order.uses(),
            grant.subjectDer(),
            grant.namesDer()),
        RandomSecrets.hash(code));
    return new Created(get(id), code);
  }

  /** Adds a requester that has no code, unless it is there. */
  public Requester ensure(Ledger.Writer writer, String id, String label, Grant grant) {
    if (find(id).isEmpty()) {
      writer.append(
          new LedgerRow.NewRequester(
              id, label, grant.subject(), grant.names(), grant.subjectDer(), grant.namesDer()));
    }
    return get(id);
  }

  /** The id may be anyone's text. PostgreSQL would fail on a NUL, which no id has. */
  public Optional<Requester> find(String id) {
    return db.sql(SELECT + "where id = ?")
        .param(Text.printable(id))
        .query(Requesters::read)
        .optional();
  }

  public Requester get(String id) {
    return find(id).orElseThrow(() -> Refusal.notFound("requester"));
  }

  /** Also finds an expired or used-up code, since its holder may be fetching a lost answer. */
  public Optional<Requester> withCode(String code) {
    return db.sql(SELECT + "where code_hash = ?")
        .param(RandomSecrets.hash(code))
        .query(Requesters::read)
        .optional()
        .filter(requester -> isAsMade(requester, code));
  }

  public Optional<Requester> first() {
    return db.sql(SELECT + "order by seq limit 1").query(Requesters::read).optional();
  }

  /** The requesters added before a ledger row, newest first. */
  public List<Requester> before(long seq, int limit) {
    return db.sql(SELECT + "where seq < ? order by seq desc limit ?")
        .params(seq, limit)
        .query(Requesters::read)
        .list();
  }

  public void resetAttempts(String actor, String id) {
    ledger.run(
        writer -> writer.append(new LedgerAction.ResetAttempts(actor, id, get(id).attempts())));
  }

  /** Permanently stops the requester's code and certificates from authenticating. Revokes none. */
  public void disable(String actor, String id) {
    ledger.run(writer -> disable(writer, actor, id));
  }

  public void disable(Ledger.Writer writer, String actor, String id) {
    if (!get(id).disabled()) {
      writer.append(new LedgerAction.DisableRequester(actor, id));
    }
  }

  /** Lets the code expire now. The certificates that came from it still renew. */
  public void endCode(Ledger.Writer writer, String actor, String id) {
    writer.append(new LedgerAction.EndCode(actor, id));
  }

  /** Whether the service made this code, with no less than the table now allows it. */
  private boolean isAsMade(Requester requester, String code) {
    SealedRow row = ledger.sealed(requester.seq());
    LedgerAction.CreateCode made = row.as(LedgerAction.CreateCode.class);
    return row.annex().equals(RandomSecrets.hash(code))
        && made.requester().equals(requester.id())
        && made.granted().isSameAs(requester.grant().granted())
        && requester
            .code()
            .filter(
                limits ->
                    limits.maxUses() == made.uses()
                        && !limits.expiresAt().isAfter(made.expiresAt()))
            .isPresent();
  }

  private static Grant grant(ResultSet row) throws SQLException {
    Bytes subject = Bytes.fromHex(row.getString("subject_der"));
    return new Grant(
        Names.of(
            FormatException.asInput(() -> DistinguishedName.decode(Der.lenient(subject))),
            Bytes.fromHex(row.getString("names_der"))));
  }

  private static Requester read(ResultSet row, int number) throws SQLException {
    int maxUses = row.getInt("max_uses");
    int uses = row.getInt("uses");
    return new Requester(
        row.getString("id"),
        row.getLong("seq"),
        row.getString("label"),
        row.getString("subject_der") == null ? Grant.NOTHING : grant(row),
        new Columns(row)
            .optionalTime("expires_at")
            .map(expiry -> new Requester.Code(expiry, maxUses, uses)),
        row.getInt("attempts"),
        row.getBoolean("disabled"));
  }
}
