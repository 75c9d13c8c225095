package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.io.FileErrors;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Stops the start, before anything is written, if the database has lost rows that the service once
 * signed. It would otherwise answer bindings again, and take codes that were spent.
 */
@Component("restoreCheck")
public final class RestoreCheck {
  private final JdbcClient db;
  private final Path file;
  private Optional<Checkpoint> newest = Optional.empty();
  private final boolean restored;
  private final long headAtStart;

  public RestoreCheck(JdbcClient db, DataFolder folder, LedgerSettings settings) {
    this.db = db;
    this.file = folder.file(settings.checkpointFile());
    this.headAtStart = head();
    read();
    Optional<String> loss = newest.flatMap(this::loss);
    this.restored = loss.isPresent();
    if (restored) {
      String word = newest.orElseThrow().hash().slice(0, 8).hex();
      if (!settings.acceptRestore().equals(word)) {
        throw new InputException(
            loss.orElseThrow()
                + " in "
                + file
                + ". Is this the right database? If you restored a backup on purpose, read \"After a restore\" in docs/ca/backup.md and start once with --kegver.ledger.accept-restore="
                + word);
      }
    }
  }

  Path file() {
    return file;
  }

  /** The file's last checkpoint. Its hash stands for all rows before it. */
  Optional<Checkpoint> newest() {
    return newest;
  }

  /** Whether the operator has accepted that the database lacks {@link #newest}. */
  boolean isRestored() {
    return restored;
  }

  /** How the database fails to hold what was signed, as the start of a sentence. */
  Optional<String> loss(Checkpoint checkpoint) {
    Optional<String> hash =
        db.sql("select hash from ledger where seq = ?")
            .param(checkpoint.seq())
            .query(String.class)
            .optional();
    if (head() < checkpoint.seq() || hash.isEmpty()) {
      return Optional.of(
          "the database is behind: it lacks row " + checkpoint.seq() + ", which has a checkpoint");
    }
    return hash.filter(found -> !found.equals(checkpoint.hash().hex()))
        .map(other -> "the database differs at row " + checkpoint.seq() + " from the checkpoint");
  }

  long headAtStart() {
    return headAtStart;
  }

  private long head() {
    return db.sql("select seq from ledger_head").query(Long.class).single();
  }

  private void read() {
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
