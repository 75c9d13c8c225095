package org.kegver.web.internal.params;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.kegver.Parameters;
import org.kegver.Ticket;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.SealedRow;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Every parameter set that the CA has had. Each call reads the database, so instances agree. */
@Component
public final class ParameterSets {
  /**
   * One set.
   *
   * @param seq the ledger row that added it
   * @param ours whether the service has its ticket key; otherwise it is kept only for audits
   * @param scheduled whether the service made it by itself, to follow an earlier set
   * @param statements none, or the CA's and the witness's of a joint setup
   * @param madeAloneBecause an administrator's reason, if the set ended the use of joint ones
   */
  public record Stored(
      Parameters parameters,
      long seq,
      boolean ours,
      boolean scheduled,
      Instant recordedAt,
      List<SetupStatement> statements,
      Optional<String> madeAloneBecause,
      Optional<Instant> distrustedFrom) {
    public boolean hasStatements() {
      return !statements.isEmpty();
    }

    Stored asDistrusted() {
      return new Stored(
          parameters,
          seq,
          ours,
          scheduled,
          recordedAt,
          statements,
          madeAloneBecause,
          Optional.of(recordedAt));
    }

    Instant availableFrom() {
      return Collections.max(List.of(parameters.notBefore(), recordedAt));
    }

    /** Whether a key that was verified at this time can still be relied on. */
    public boolean isTrustedAt(Instant verifiedAt) {
      return distrustedFrom.map(verifiedAt::isBefore).orElse(true);
    }

    boolean givesTicketsAt(Instant now) {
      return ours
          && distrustedFrom.isEmpty()
          && !now.isBefore(parameters.notBefore())
          && !now.isAfter(parameters.notAfter());
    }
  }

  /**
   * A set stays current until this long before its end, so that a key in the making is finished.
   */
  public static final Duration HANDOVER = Duration.ofHours(1);

  private final JdbcClient db;
  private final Ledger ledger;
  private final StorageKey storageKey;
  private final Clock clock;
  private final DataFolder folder;

  /**
   * A row that was rolled back leaves its number to another, so the key has the fingerprint too.
   */
  private final Map<Map.Entry<Long, String>, Parsed> parsed = new ConcurrentHashMap<>();

  private final Map<String, Ticket.Issuer> issuers = new ConcurrentHashMap<>();

  ParameterSets(
      JdbcClient db, Ledger ledger, StorageKey storageKey, Clock clock, DataFolder folder) {
    this.folder = folder;
    this.db = db;
    this.ledger = ledger;
    this.storageKey = storageKey;
    this.clock = clock;
  }

  /** All sets, newest first. */
  public List<Stored> all() {
    return db
        .sql(
            "select seq, fingerprint, ticket_key is not null as ours, distrusted_from from parameter_sets order by seq desc")
        .query(Listed::of)
        .list()
        .stream()
        .map(
            row -> {
              Parsed set = parse(row.seq(), row.fingerprint());
              return new Stored(
                  set.parameters(),
                  row.seq(),
                  row.ours(),
                  set.scheduled(),
                  set.recordedAt(),
                  set.statements(),
                  set.madeAloneBecause(),
                  row.distrustedFrom());
            })
        .toList();
  }

  public Optional<Stored> find(String fingerprint) {
    return all().stream()
        .filter(set -> set.parameters().fingerprint().equals(fingerprint))
        .findFirst();
  }

  /** Whether a key that was verified under this set at this time can still be relied on. */
  public boolean trusts(String fingerprint, Instant verifiedAt) {
    return find(fingerprint).filter(set -> set.isTrustedAt(verifiedAt)).isPresent();
  }

  /** The set that new keys should use. */
  public Optional<Stored> current() {
    return currentOf(all());
  }

  /** As {@link #current}, for a caller that has {@link #all} already. */
  public Optional<Stored> currentOf(List<Stored> all) {
    return new Succession(all).currentAt(clock.instant());
  }

  public Succession succession() {
    return new Succession(all());
  }

  public Stored requireCurrent() {
    return current()
        .orElseThrow(
            () -> Refusal.unavailable("no-parameters", whyNoneIsCurrent(), Duration.ofHours(1)));
  }

  /** Whole sentences, for anyone. */
  public String whyNoneIsCurrent() {
    return succession().isJointOnly()
        ? "The CA's parameters have expired or are distrusted, and it makes none alone. Its administrator must install the result of a new joint setup that is valid now."
        : "The CA's parameters have expired or are distrusted. Its administrator must make new ones.";
  }

  /** The set, if the service takes new keys under it while it is valid. */
  public Optional<Stored> inUse(String fingerprint) {
    List<Stored> all = all();
    return all.stream()
        .filter(set -> set.parameters().fingerprint().equals(fingerprint))
        .filter(set -> set.ours() && set.distrustedFrom().isEmpty())
        .filter(set -> !new Succession(all).isWithdrawn(set))
        .findFirst();
  }

  /** The set, if it gives tickets at this time. */
  public Optional<Stored> givingTickets(String fingerprint, Instant now) {
    return inUse(fingerprint).filter(set -> set.givesTicketsAt(now));
  }

  public Ticket.Issuer issuer(Stored set) {
    return issuers.computeIfAbsent(
        set.parameters().fingerprint(),
        fingerprint ->
            Ticket.Issuer.of(
                    set.parameters(),
                    storageKey.open(ledger.sealed(set.seq()).annex(), fingerprint))
                .withClock(clock));
  }

  /** Adds a set without its ticket key, unless it is there. */
  public void addForAudits(Ledger.Writer writer, String actor, Parameters parameters) {
    if (find(parameters.fingerprint()).isEmpty()) {
      writer.append(
          new LedgerRow.ParameterSet(actor, parameters.fingerprint(), true, parameters.pem()));
    }
  }

  /**
   * Adds a set without statements, unless it is there. Every self-made set passes here under the
   * ledger's lock, so none can follow a joint one without an administrator's reason.
   */
  void addSelfMade(
      Ledger.Writer writer,
      String actor,
      Parameters parameters,
      String ticketKeyPem,
      Optional<String> reason) {
    String fingerprint = parameters.fingerprint();
    if (find(fingerprint).isPresent()) {
      return;
    }
    requireMayMakeAlone(reason);
    writer.append(
        new LedgerRow.ParameterSet(
            actor, fingerprint, false, parameters.pem(), Optional.empty(), reason),
        storageKey.seal(ticketKeyPem, fingerprint));
  }

  void requireMayMakeAlone(Optional<String> reason) {
    if (reason.isEmpty() && succession().isJointOnly()) {
      throw new Refusal(
          HttpStatus.CONFLICT,
          "joint-setup-required",
          "This service runs on parameters from a joint setup, so it makes none alone. Install the result of the next joint setup. To go back to self-made parameters, give a reason on the Parameters page or at /api/v1/admin/parameters/alone.");
    }
  }

  /**
   * Stops accepting new keys under a set, and distrusts the keys verified from the given time on. A
   * later call can only move that time earlier.
   */
  public void distrust(String actor, String fingerprint, Instant time, String reason) {
    // Receipts count whole seconds, so rounding down leaves out no key.
    Instant from = time.truncatedTo(ChronoUnit.SECONDS);
    ledger.run(
        writer -> {
          Stored set = find(fingerprint).orElseThrow(() -> Refusal.notFound("parameter set"));
          if (from.isAfter(writer.now()) || from.isBefore(Instant.EPOCH)) {
            throw Refusal.badInput("Distrust must begin between 1970 and now.");
          }
          if (set.distrustedFrom().filter(from::isAfter).isPresent()) {
            throw Refusal.badInput(
                "These parameters are already distrusted from "
                    + set.distrustedFrom().orElseThrow()
                    + ".");
          }
          writer.append(new LedgerAction.DistrustParameters(actor, fingerprint, from, reason));
        });
  }

  /** The enrollments with a certificate whose key was verified under a set from this time on. */
  public List<Long> certifiedSince(String fingerprint, Instant from) {
    return db.sql(
            "select seq from enrollments where parameters = ? and verified_at >= ? and state = 'issued' order by seq desc")
        .params(fingerprint, from.toEpochMilli())
        .query((row, number) -> row.getLong(1))
        .list();
  }

  /**
   * A kept trapdoor makes verification faster. It stays in the data folder, out of the database.
   */
  static String trapdoorFile(String fingerprint) {
    return "trapdoor-" + fingerprint + ".pem";
  }

  private Parsed parse(long seq, String fingerprint) {
    Parsed known = parsed.get(Map.entry(seq, fingerprint));
    if (known == null) {
      SealedRow sealed = ledger.sealed(seq);
      LedgerRow.ParameterSet row = sealed.as(LedgerRow.ParameterSet.class);
      Parameters read = FormatException.asInput(row::parameters);
      String file = trapdoorFile(read.fingerprint());
      known =
          new Parsed(
              folder.has(file) ? folder.read(file, read::withTrapdoor) : read,
              row.actor().equals(ParameterRotation.ACTOR),
              sealed.entry().time(),
              FormatException.asInput(row::checkedStatements),
              row.madeAloneBecause());
      parsed.put(Map.entry(seq, fingerprint), known);
    }
    return known;
  }

  private record Parsed(
      Parameters parameters,
      boolean scheduled,
      Instant recordedAt,
      List<SetupStatement> statements,
      Optional<String> madeAloneBecause) {}

  private record Listed(
      long seq, String fingerprint, boolean ours, Optional<Instant> distrustedFrom) {
    static Listed of(ResultSet row, int number) throws SQLException {
      return new Listed(
          row.getLong("seq"),
          row.getString("fingerprint"),
          row.getBoolean("ours"),
          new Columns(row).optionalTime("distrusted_from"));
    }
  }
}
