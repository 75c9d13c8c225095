package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Stops the start, before anything is written, if the database may lack rows that the service once
 * wrote. It would otherwise take codes that were spent, and forget revocations.
 */
@Component("restoreCheck")
public final class RestoreCheck {
  static final String SET_ASIDE = ".before-restore-";
  private static final String BEGUN_FILE = "ledger-is-begun.txt";

  /** An older acceptance may itself be part of a later dump, which has now been restored. */
  private static final Duration JOIN_WITHIN = Duration.ofHours(1);

  /**
   * Why the database may be behind.
   *
   * @param hash of the row that shows it, from which the operator's word is taken
   * @param afterRow only an acceptance in a later row can be of this restore
   * @param afterTime only a later acceptance can be of this restore
   */
  private record Doubt(String reason, String hash, long afterRow, Instant afterTime) {}

  private final JdbcClient db;
  private final DataFolder folder;
  private final Path file;
  private final JournalFile journal;
  private Optional<Checkpoint> newest = Optional.empty();
  private Optional<JournalEntry> newestEntry = Optional.empty();
  private final Set<String> knownRestores = new HashSet<>();
  private final Optional<Checkpoint> lost;
  private final boolean restored;
  private final boolean recorded;
  private final long headAtStart;

  public RestoreCheck(
      JdbcClient db, DataFolder folder, LedgerSettings settings, StorageKey key, Clock clock) {
    this.db = db;
    this.folder = folder;
    this.file = folder.file(settings.checkpointFile());
    this.journal = JournalFile.beside(file, key);
    readCheckpoints();
    journal.read(this::note);
    // The files are read first, since another instance's first start may be adding to both.
    boolean hadLedger = hasHadLedger();
    this.headAtStart = head();
    if (headAtStart == 0 && hadLedger) {
      throw new InputException(
          "the database is empty, but "
              + folder.path()
              + " has had a ledger. Check spring.datasource.url, and restore the dump or ledger.mv.db. To go from H2 to PostgreSQL, run kegver database move. To begin a new ledger, use a new data folder and checkpoint file");
    }
    BackupMarker.addIfUnmarked(db, folder, settings);
    this.lost = newest.filter(checkpoint -> loss(checkpoint).isPresent());
    Optional<Doubt> doubt =
        lost.map(this::lostCheckpoint).or(this::lostEntry).or(() -> unprovenBackup(clock));
    this.restored = doubt.isPresent();
    this.recorded = doubt.filter(found -> isAccepted(found, new Seals(db, key))).isPresent();
    if (restored && !recorded) {
      requireWord(doubt.orElseThrow(), settings.acceptRestore());
    }
  }

  /** Whether the database is a restored one, which must be made safe before it serves. */
  public boolean isRestored() {
    return restored;
  }

  /** Whether the ledger has the acceptance already, from another instance or a killed start. */
  public boolean isRecorded() {
    return recorded;
  }

  /** The file's newest checkpoint, if the database lacks its row. */
  public Optional<Checkpoint> lost() {
    return lost;
  }

  public boolean hasJournal() {
    return newestEntry.isPresent();
  }

  public long headAtStart() {
    return headAtStart;
  }

  /** From now on an empty database is refused. A first start that is killed sooner goes on. */
  public void noteBegun() {
    folder.ensure(
        BEGUN_FILE, () -> "This folder has had a ledger. The service refuses an empty database.\n");
  }

  /** The checkpoint file. The files that a restore needs beside it begin with its name. */
  public Path file() {
    return file;
  }

  /** Whether the database has this row. */
  public boolean holds(long seq, String hash) {
    return hashOf(seq).filter(hash::equals).isPresent();
  }

  JournalFile journal() {
    return journal;
  }

  /** The file's last checkpoint. Its hash stands for all rows before it. */
  Optional<Checkpoint> newest() {
    return newest;
  }

  /** How the database fails to hold what was signed, as the start of a sentence. */
  Optional<String> loss(Checkpoint checkpoint) {
    Optional<String> hash = hashOf(checkpoint.seq());
    if (hash.isEmpty()) {
      return Optional.of(
          "the database is behind: it lacks row " + checkpoint.seq() + ", which has a checkpoint");
    }
    return hash.filter(found -> !found.equals(checkpoint.hash().hex()))
        .map(other -> "the database differs at row " + checkpoint.seq() + " from the checkpoint");
  }

  /** A file from before a restore is not deleted, since it is the proof of what was lost. */
  static void setAside(Path file, Instant now) {
    try {
      if (Files.exists(file)) {
        Files.move(file, file.resolveSibling(file.getFileName() + SET_ASIDE + now.toEpochMilli()));
        DurableFiles.syncFolder(DurableFiles.folderOf(file));
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
  }

  private boolean hasHadLedger() {
    return newest.isPresent()
        || newestEntry.isPresent()
        || folder.has(BEGUN_FILE)
        || folder.has(BackupMarker.FILE)
        // Only release 0.1.0 made the ledger's key without first making the file about seals.
        || (folder.has(LedgerKeyFiles.PUBLIC_FILE) && !folder.has(LedgerOpening.SEALED_FILE));
  }

  private Doubt lostCheckpoint(Checkpoint signed) {
    return new Doubt(
        loss(signed).orElse("the database is behind") + " in " + file,
        signed.hash().hex(),
        0,
        signed.time());
  }

  private Optional<Doubt> lostEntry() {
    return newestEntry
        .filter(entry -> !holds(entry.seq(), entry.hash()))
        .map(
            entry ->
                new Doubt(
                    "the database is behind: it lacks row " + entry.seq() + " of " + journal.path(),
                    entry.hash(),
                    0,
                    entry.recordedAt()));
  }

  private Optional<Doubt> unprovenBackup(Clock clock) {
    return BackupMarker.read(folder)
        .filter(backup -> backup.seq() > newest.map(Checkpoint::seq).orElse(0L))
        .map(
            backup ->
                new Doubt(
                    "%s is a backup of row %s, and %s has no checkpoint to show that nothing is lost"
                        .formatted(folder.path(), backup.seq(), file),
                    backup.hash().hex(),
                    backup.seq(),
                    clock.instant().minus(JOIN_WITHIN)));
  }

  /** Whether the newest acceptance is sealed, and later than all that this instance knows. */
  private boolean isAccepted(Doubt doubt, Seals seals) {
    long seq =
        db.sql(
                "select coalesce(max(seq), 0) from ledger where seq > ? and kind = 'action' and body like '%\"action\":\"accept-restore\"%'")
            .param(doubt.afterRow())
            .query(Long.class)
            .single();
    try {
      SealedRow row = seals.read(seq, seq).get(0);
      return row.entry().read(LedgerAction.AcceptRestore.class).isPresent()
          && !row.adopted()
          && row.entry().time().isAfter(doubt.afterTime())
          && !knownRestores.contains(row.hash().hex());
    } catch (FormatException noneOrForeign) {
      return false;
    }
  }

  private void requireWord(Doubt doubt, String given) {
    String word = doubt.hash().substring(0, 16);
    if (!given.equals(word)) {
      throw new InputException(
          doubt.reason()
              + ". Is this the right database?"
              + (hasJournal()
                  ? ""
                  : " Put the newest "
                      + file.getFileName()
                      + " and the files named after it in place, or later revocations and joint parameters are lost.")
              + " If you restored a backup on purpose, read \"After a restore\" in docs/ca/backup.md and start once with --kegver.ledger.accept-restore="
              + word);
    }
  }

  private void note(JournalEntry entry) {
    if (entry.seq() >= newestEntry.map(JournalEntry::seq).orElse(0L)) {
      newestEntry = Optional.of(entry);
    }
    if (entry.row().orElse(null) instanceof LedgerAction.AcceptRestore) {
      knownRestores.add(entry.hash());
    }
  }

  private Optional<String> hashOf(long seq) {
    return db.sql("select hash from ledger where seq = ? and seq <= (select seq from ledger_head)")
        .param(seq)
        .query(String.class)
        .optional();
  }

  private long head() {
    return db.sql("select seq from ledger_head").query(Long.class).single();
  }

  private void readCheckpoints() {
    try (InputStream in = Files.newInputStream(file)) {
      Checkpoint.readAll(
          in,
          checkpoint -> {
            if (checkpoint.seq() >= newest.map(Checkpoint::seq).orElse(0L)) {
              newest = Optional.of(checkpoint);
            }
          });
    } catch (NoSuchFileException firstStart) {
      return;
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    } catch (InputException e) {
      throw e.in(file.toString());
    }
    if (newest.filter(checkpoint -> !checkpoint.isSigned()).isPresent()) {
      throw new InputException(file + ": the signature on its newest checkpoint does not hold");
    }
  }
}
