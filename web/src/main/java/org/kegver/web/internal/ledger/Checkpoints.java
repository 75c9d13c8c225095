package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.AppendOnlyLog;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.io.OwnerOnly;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Signs the ledger's head, and keeps each checkpoint in the database and in a file. */
@Component
public final class Checkpoints implements DisposableBean {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

  /** Bounds the size of a proof, which has a digest for each row up to the next checkpoint. */
  private static final int MAX_UNSIGNED_ROWS = 256;

  private final Ledger ledger;
  private final JdbcClient db;
  private final RestoreCheck restoreCheck;
  private final Duration interval;
  private final Clock clock;
  private final Bytes secretKey;

  /** The last checkpoint that this instance stored, or found in its file at the start. */
  private Optional<Checkpoint> last;

  /** The newest checkpoint meant for the file. While fileFails is set, it is not yet written. */
  private Optional<Checkpoint> forFile;

  private boolean fileFails;

  private Instant nextTry = Instant.MIN;

  /**
   * While this is set, a checkpoint would make a restored database look whole at the next start.
   */
  private volatile boolean restoring;

  /** The row after this one is signed at once, so that the file shows what a backup lacks. */
  private long backedUpThrough;

  Checkpoints(
      Ledger ledger,
      JdbcClient db,
      RestoreCheck restoreCheck,
      DataFolder folder,
      LedgerSettings settings,
      Clock clock) {
    this.ledger = ledger;
    this.db = db;
    this.restoreCheck = restoreCheck;
    this.interval = settings.checkpointInterval();
    this.clock = clock;
    this.secretKey = LedgerKeyFiles.secretKey(folder);
    this.last = restoreCheck.newest();
    this.restoring = restoreCheck.isRestored();
    this.backedUpThrough = last.map(Checkpoint::seq).filter(this::isBackup).orElse(0L);
    try {
      Path file = restoreCheck.file();
      DurableFiles.createPrivateFolder(DurableFiles.folderOf(file));
      if (!Files.isWritable(file)) {
        OwnerOnly.createFile(file);
      }
    } catch (FileAlreadyExistsException e) {
      if (!Files.isWritable(restoreCheck.file())) {
        throw new InputException(restoreCheck.file() + ": cannot be written");
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(restoreCheck.file(), e);
    }
    this.forFile = last;
  }

  /**
   * Signs a checkpoint of the head. Returns empty if the database has lost or changed rows, since a
   * new signature would vouch for that change.
   */
  public synchronized Optional<Checkpoint> sign() {
    if (restoring || !ledger.isIntact()) {
      return Optional.empty();
    }
    Optional<String> loss = last.flatMap(restoreCheck::loss);
    if (loss.isPresent()) {
      LOG.atError()
          .addKeyValue("reason", loss.orElseThrow())
          .log("no checkpoint is signed; run kegver ledger verify");
      return Optional.empty();
    }
    if (unsignedRows() == 0) {
      return last;
    }
    // The file comes second, so that a crash never leaves it ahead of the database.
    last = Optional.of(ledger.write(this::store));
    forFile = last;
    writeFile();
    return last;
  }

  /** Whether the database is a restored one that has yet to be made safe. */
  public boolean isRestoring() {
    return restoring;
  }

  /** Begins to sign, once the restored database has been made safe. */
  public synchronized void resumeAfterRestore() {
    if (restoreCheck.lost().isPresent()) {
      RestoreCheck.setAside(restoreCheck.file(), clock.instant());
      last = Optional.empty();
      forFile = last;
    }
    restoring = false;
    sign();
  }

  /** Signs the rows that came while a backup was copied, and the next one when it comes. */
  synchronized void signAfterBackup() {
    sign().ifPresent(signed -> backedUpThrough = signed.seq());
  }

  /** The first stored checkpoint of this row or a later one. */
  public Optional<Checkpoint> covering(long seq) {
    return db.sql("select * from checkpoints where seq >= ? order by seq limit 1")
        .param(seq)
        .query(
            (row, number) ->
                new Checkpoint(
                    row.getLong("seq"),
                    Bytes.fromHex(row.getString("hash")),
                    new Columns(row).time("signed_at"),
                    Bytes.fromHex(row.getString("public_key")),
                    Bytes.fromHex(row.getString("signature"))))
        .optional();
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  synchronized void signIfDue() {
    catchUpFile();
    Instant now = clock.instant();
    if (now.isBefore(nextTry)) {
      return;
    }
    try {
      long unsigned = unsignedRows();
      boolean late =
          last.filter(signed -> signed.seq() > backedUpThrough)
              .map(signed -> Duration.between(signed.time(), now).abs().compareTo(interval) >= 0)
              .orElse(true);
      if ((unsigned >= MAX_UNSIGNED_ROWS || (unsigned != 0 && late)) && sign().isEmpty()) {
        nextTry = now.plus(Duration.ofMinutes(1));
      }
    } catch (DataAccessException | TransactionException | Refusal e) {
      nextTry = now.plus(Duration.ofSeconds(15));
      LOG.atWarn()
          .addKeyValue("error", e instanceof Refusal ? e.getMessage() : e.getClass().getName())
          .log("no checkpoint is signed, as the database failed");
    }
  }

  @Override
  public synchronized void destroy() {
    try {
      sign();
    } finally {
      catchUpFile();
    }
  }

  /** Signs the hash of a pack's manifest as that of row 0, of which there is no checkpoint. */
  public Checkpoint signPack(Bytes hash) {
    return Checkpoint.sign(0, hash, clock.instant().truncatedTo(ChronoUnit.MILLIS), secretKey);
  }

  /**
   * Retries a failed write to the file. If the database has lost unsigned rows, this writes their
   * checkpoint to the file only, since a restart would otherwise forget the loss and enroll again.
   */
  private void catchUpFile() {
    Optional<Ledger.Head> lost =
        ledger.lostHead().filter(head -> head.seq() > forFile.map(Checkpoint::seq).orElse(0L));
    if (lost.isPresent()) {
      Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
      forFile = lost.map(head -> Checkpoint.sign(head.seq(), head.hash(), now, secretKey));
    }
    if (lost.isPresent() || fileFails) {
      writeFile();
    }
  }

  private void writeFile() {
    try {
      AppendOnlyLog.append(restoreCheck.file(), forFile.orElseThrow().json().toString());
      if (fileFails) {
        LOG.warn("the checkpoint file can be written again");
      }
      fileFails = false;
    } catch (IOException e) {
      if (!fileFails) {
        LOG.atError()
            .addKeyValue("reason", FileErrors.cause(e))
            .log("the checkpoint file cannot be written, so tickets and enrollments are refused");
      }
      fileFails = true;
    }
    ledger.setCheckpointFileFails(fileFails);
  }

  private long unsignedRows() {
    return ledger.head().seq() - last.map(Checkpoint::seq).orElse(0L);
  }

  private Checkpoint store(Ledger.Writer writer) {
    Ledger.Head head = writer.head();
    Checkpoint signed = Checkpoint.sign(head.seq(), head.hash(), writer.now(), secretKey);
    // Another instance may have signed this row already.
    if (db.sql("select seq from checkpoints where seq = ?")
        .param(head.seq())
        .query(Long.class)
        .optional()
        .isEmpty()) {
      db.sql(
              "insert into checkpoints (seq, hash, signed_at, public_key, signature) values (?, ?, ?, ?, ?)")
          .params(
              signed.seq(),
              signed.hash().hex(),
              signed.time().toEpochMilli(),
              signed.key().hex(),
              signed.signature().hex())
          .update();
    }
    return signed;
  }

  private boolean isBackup(long seq) {
    return ledger
        .row(seq)
        .filter(row -> row.entry().body().contains(BackupMarker.ACTION))
        .isPresent();
  }
}
