package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.FileErrors;
import org.kegver.web.internal.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Copies the rows that a restore must not undo into a file beside the checkpoint file. An instance
 * copies its own rows before it answers, and those of other instances within about a second.
 */
@Component
public final class Journal implements DisposableBean {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

  /** The most rows that one step reads, and that a start reads again. */
  private static final int PAGE = 10_000;

  /** New and enabled accounts are never repeated, but they outdate earlier rows of that name. */
  private static final Set<Class<? extends LedgerAction>> KEPT =
      Set.of(
          LedgerAction.Revoke.class,
          LedgerAction.RevokeLost.class,
          LedgerAction.MarkCompromised.class,
          LedgerAction.DisableRequester.class,
          LedgerAction.DistrustParameters.class,
          LedgerAction.CreateAccount.class,
          LedgerAction.SetPassword.class,
          LedgerAction.NewToken.class,
          LedgerAction.RemoveToken.class,
          LedgerAction.DisableAccount.class,
          LedgerAction.EnableAccount.class,
          LedgerAction.AcceptRestore.class);

  private final Ledger ledger;
  private final JdbcClient db;
  private final JournalFile file;

  /** The hashes of the rows that the file has whole. */
  private final Set<String> whole = ConcurrentHashMap.newKeySet();

  /** The numbers of the revocations that the file has without their certificates, by hash. */
  private final Map<String, Long> waiting = new ConcurrentHashMap<>();

  private final Object following = new Object();
  private long through;
  private long throughInFile;
  private volatile boolean started;
  private boolean fails;

  Journal(Ledger ledger, JdbcClient db, RestoreCheck restoreCheck) {
    this.ledger = ledger;
    this.db = db;
    this.file = restoreCheck.journal();
  }

  /** Call this once the file is known to hold only rows of the present ledger. */
  public void start() {
    file.read(this::note);
    through = throughInFile;
    started = true;
    ledger.afterEachWrite(this::keep);
  }

  /** The rows in this instance's files, oldest first, with those of earlier restores. */
  public List<JournalEntry> inFiles() {
    List<JournalEntry> all = new ArrayList<>();
    for (JournalFile one : file.withEarlier()) {
      List<JournalEntry> entries = new ArrayList<>();
      long damaged = one.read(entries::add);
      if (damaged > 0) {
        LOG.atWarn()
            .addKeyValue("file", one.path())
            .addKeyValue("lines", damaged)
            .log("lines of the journal cannot be read, so their actions may be lost");
      }
      entries.sort(Comparator.comparingLong(JournalEntry::seq));
      all.addAll(entries);
    }
    return all;
  }

  /** What a journal of the present ledger holds, oldest first. It reads the whole ledger. */
  public List<JournalEntry> inLedger() {
    return between(0, ledger.head().seq());
  }

  /** Renames the file, so that a new one is filled from the ledger. */
  public void setAside(Instant now) {
    RestoreCheck.setAside(file.path(), now);
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  public void follow() {
    synchronized (following) {
      try {
        if (started && ledger.isIntact()) {
          step();
        }
      } catch (DataAccessException | Refusal failing) {
        // The health check reports a failing database, and the next step reads these rows again.
      }
    }
  }

  @Override
  public void destroy() {
    follow();
  }

  private void step() {
    if (!whole.isEmpty() && !Files.exists(file.path())) {
      whole.clear();
      waiting.clear();
      through = 0;
      throughInFile = 0;
    }
    long last = Math.min(ledger.head().seq(), through + PAGE);
    if (last <= through) {
      return;
    }
    List<JournalEntry> entries = new ArrayList<>(between(through, last));
    waiting.values().forEach(seq -> sealed(seq).flatMap(this::entry).ifPresent(entries::add));
    if (last - throughInFile >= PAGE) {
      sealed(last).ifPresent(row -> entries.add(position(row)));
    }
    if (add(entries)) {
      through = last;
    }
  }

  /** Never throws, since the rows are durable and their action must be answered. */
  private void keep(List<SealedRow> written) {
    try {
      add(written.stream().flatMap(row -> entry(row).stream()).toList());
    } catch (DataAccessException | Refusal failing) {
      // The next step of follow reads these rows again.
    }
  }

  /** Returns whether the file now has them all. */
  private boolean add(List<JournalEntry> entries) {
    List<JournalEntry> fresh = entries.stream().filter(this::isNew).toList();
    if (fresh.isEmpty()) {
      return true;
    }
    // A crash must not leave the file ahead of the database.
    ledger.awaitDurable();
    return append(fresh);
  }

  private synchronized boolean append(List<JournalEntry> entries) {
    try {
      file.append(entries);
      entries.forEach(this::note);
      if (fails) {
        LOG.warn("the journal can be written again");
      }
      fails = false;
    } catch (IOException e) {
      if (!fails) {
        LOG.atError()
            .addKeyValue("reason", FileErrors.cause(e))
            .log("the journal cannot be written, so a restore would forget new revocations");
      }
      fails = true;
    }
    return !fails;
  }

  private boolean isNew(JournalEntry entry) {
    return entry.kind().isEmpty()
        || !(whole.contains(entry.hash())
            || (entry.awaitsCertificate() && waiting.containsKey(entry.hash())));
  }

  private void note(JournalEntry entry) {
    if (entry.kind().isEmpty()) {
      throughInFile = entry.seq();
    } else if (entry.awaitsCertificate()) {
      waiting.put(entry.hash(), entry.seq());
    } else {
      whole.add(entry.hash());
      waiting.remove(entry.hash());
    }
  }

  private List<JournalEntry> between(long after, long last) {
    return db
        .sql(
            "select seq from ledger where seq > ? and seq <= ? and kind in ('action', 'revocation', 'parameters')"
                + " and body not like '%\"action\":\"create-code\"%' order by seq")
        .params(after, last)
        .query((row, number) -> row.getLong(1))
        .list()
        .stream()
        .flatMap(seq -> sealed(seq).flatMap(this::entry).stream())
        .toList();
  }

  private Optional<JournalEntry> entry(SealedRow stored) {
    LedgerEntry entry = stored.entry();
    // Without its joint parameters, a restored service would go back to self-made ones.
    if (entry.kind().equals("parameters")) {
      return stored.as(LedgerRow.ParameterSet.class).statements().map(any -> copy(stored, "", ""));
    }
    // Release 0.1.0 recorded a revocation only when the CA had confirmed it.
    if (!entry.kind().equals("action")
        && !(stored.adopted() && entry.kind().equals("revocation"))) {
      return Optional.empty();
    }
    LedgerRow row = FormatException.asInput(entry::row).orElse(null);
    if (row instanceof LedgerAction.Revoke order) {
      return Optional.of(revocation(stored, order.enrollment()));
    }
    if (row instanceof LedgerAction.RecordRevocation done) {
      return Optional.of(revocation(stored, done.enrollment()));
    }
    if (row instanceof LedgerRow.Revocation confirmed) {
      return Optional.of(revocation(stored, confirmed.enrollment()));
    }
    return row != null && KEPT.contains(row.getClass())
        ? Optional.of(copy(stored, "", ""))
        : Optional.empty();
  }

  private JournalEntry revocation(SealedRow stored, long enrollment) {
    Optional<SealedRow> issued =
        db.sql(
                "select certificate_seq from enrollments where seq = ? and certificate_seq is not null")
            .param(enrollment)
            .query(Long.class)
            .optional()
            .flatMap(this::sealed)
            .filter(row -> row.entry().kind().equals("certificate"))
            .filter(row -> row.as(LedgerRow.Issued.class).enrollment() == enrollment);
    return copy(
        stored,
        ledger.row(enrollment).map(Ledger.Row::hash).orElse(""),
        issued.map(row -> row.entry().body()).orElse(""));
  }

  /** A row that is not as the service wrote it is left to the comparison, which reports it. */
  private Optional<SealedRow> sealed(long seq) {
    try {
      return Optional.of(ledger.seals().read(seq, seq).get(0));
    } catch (FormatException damaged) {
      return Optional.empty();
    }
  }

  private static JournalEntry copy(SealedRow row, String decision, String issued) {
    LedgerEntry entry = row.entry();
    return new JournalEntry(
        row.seq(),
        row.hash().hex(),
        entry.time().toEpochMilli(),
        entry.kind(),
        entry.body(),
        row.annex(),
        decision,
        issued);
  }

  private static JournalEntry position(SealedRow row) {
    return new JournalEntry(
        row.seq(), row.hash().hex(), row.entry().time().toEpochMilli(), "", "", "", "", "");
  }
}
