package org.kegver.web.internal.requester;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.evidence.sibling.ledger.Granting;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.NamePattern;
import org.kegver.evidence.sibling.ledger.Team;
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
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The requesters, their codes, and their counts of uses and attempts. */
@Component
public record Requesters(JdbcClient db, Ledger ledger, Profiles profiles) {
  public static final String CODE_PREFIX = "kgv_code_";
  public static final String CODE_ID_PREFIX = "code-";
  public static final int MAX_BATCH = DeviceList.MAX_DEVICES;

  private static final String SELECT =
      "select * from requesters left join grants on grants.requester_id = id left join grant_details on grant_details.requester_id = id ";
  private static final int MAX_LABEL = 200;
  private static final int BATCH = 500;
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

  /** The order as it will be made, with a team's usual profile. Refuses what may not be granted. */
  public Order checked(Actor actor, Order order) {
    Grant asked = order.grant();
    Optional<String> profile =
        asked
            .profile()
            .or(() -> actor.team().flatMap(team -> team.profiles().stream().findFirst()));
    Optional<String> outside =
        actor.team().flatMap(team -> team.firstOutside(asked.rule(), profile));
    if (outside.isPresent()) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "outside-team",
          "Your team may not grant " + outside.orElseThrow() + ".");
    }
    profile.ifPresent(profiles::require);
    return new Order(
        order.label(),
        new Grant(asked.granted(), asked.patterns(), profile),
        order.life(),
        order.uses());
  }

  /** Makes a requester and a code for each order: all of them, or none. */
  public List<Created> create(Actor actor, List<Order> orders) {
    if (orders.isEmpty() || orders.size() > MAX_BATCH) {
      throw Refusal.badInput("Ask for 1 to " + MAX_BATCH + " codes at a time.");
    }
    return ledger.write(
        writer ->
            orders.stream()
                .map(order -> create(writer, actor, order, RandomSecrets.create(CODE_PREFIX)))
                .toList());
  }

  public Created create(Ledger.Writer writer, Actor actor, Order order, String code) {
    String id = CODE_ID_PREFIX + RandomSecrets.random(8).hex();
    Instant expiresAt = writer.now().plus(order.life());
    Grant grant = checked(actor, order).grant();
    String label =
        !order.label().isBlank()
            ? order.label()
            : Stream.of(grant.names(), List.of(grant.subject()), grant.patternTexts())
                .flatMap(List::stream)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    writer.append(
        new LedgerAction.CreateCode(
            actor.name(),
            id,
            label,
            grant.subject(),
            grant.names(),
            expiresAt,
            order.uses(),
            grant.subjectDer(),
            grant.namesDer(),
            Optional.of(grant.patternTexts()).filter(texts -> !texts.isEmpty()),
            grant.profile(),
            actor.team().map(Team::name)),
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

  /** A requester beyond a team's patterns is refused just as one that does not exist. */
  public Requester get(Actor actor, String id) {
    return find(actor, id).orElseThrow(() -> Refusal.notFound("requester"));
  }

  public Optional<Requester> find(Actor actor, String id) {
    return find(id)
        .filter(found -> actor.team().isEmpty() || (actor.reaches(found) && hasGrantAsMade(found)));
  }

  /** The profile of the requester's certificates, as the sealed row that made it has it. */
  public Optional<String> profileOf(String id) {
    return madeRow(get(id)).profile();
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
  public List<Requester> before(Actor actor, long seq, int limit) {
    return before(actor, seq, limit, "true", List.of());
  }

  /** Only those that meet an SQL condition, which has a placeholder for each value. */
  List<Requester> before(Actor actor, long seq, int limit, String condition, List<?> values) {
    List<Requester> found = new ArrayList<>();
    long place = seq;
    for (int size = limit; found.size() < limit; size = BATCH) {
      List<Requester> batch =
          db.sql(SELECT + "where (" + condition + ") and seq < ? order by seq desc limit ?")
              .params(values)
              .param(place)
              .param(size)
              .query(Requesters::read)
              .list();
      batch.stream().filter(actor::reaches).forEach(found::add);
      if (batch.size() < size) {
        break;
      }
      place = batch.get(size - 1).seq();
    }
    return found.stream().limit(limit).toList();
  }

  public void resetAttempts(Actor actor, String id) {
    ledger.run(
        writer ->
            writer.append(
                new LedgerAction.ResetAttempts(actor.name(), id, get(actor, id).attempts())));
  }

  /** Permanently stops the requester's code and certificates from authenticating. Revokes none. */
  public void disable(Actor actor, String id) {
    ledger.run(writer -> disable(writer, actor.name(), get(actor, id).id()));
  }

  /** Disables all of them, or none. */
  public void disable(Actor actor, List<Requester> all) {
    ledger.run(
        writer -> all.forEach(one -> disable(writer, actor.name(), get(actor, one.id()).id())));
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
        && isSame(made, requester.grant())
        && requester
            .code()
            .filter(
                limits ->
                    limits.maxUses() == made.uses()
                        && !limits.expiresAt().isAfter(made.expiresAt()))
            .isPresent();
  }

  private boolean hasGrantAsMade(Requester requester) {
    return isSame(madeRow(requester), requester.grant());
  }

  private Granting madeRow(Requester requester) {
    if (FormatException.asInput(ledger.sealed(requester.seq()).entry()::row).orElse(null)
            instanceof Granting made
        && made.requester().equals(requester.id())) {
      return made;
    }
    throw Ledger.damaged(requester.seq(), new FormatException("it does not make this requester"));
  }

  private static boolean isSame(Granting made, Grant grant) {
    return made.granted().isSameAs(grant.granted())
        && made.patterns().orElse(List.of()).equals(grant.patternTexts())
        && made.profile().equals(grant.profile());
  }

  private static Grant grant(ResultSet row) throws SQLException {
    Bytes subject = Bytes.fromHex(row.getString("subject_der"));
    Columns columns = new Columns(row);
    List<String> patterns = columns.text("patterns").orElse("").lines().toList();
    return new Grant(
        Names.of(
            FormatException.asInput(() -> DistinguishedName.decode(Der.lenient(subject))),
            Bytes.fromHex(row.getString("names_der"))),
        FormatException.asInput(() -> NamePattern.parseAll(patterns)),
        columns.text("profile").filter(name -> !name.isEmpty()));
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
