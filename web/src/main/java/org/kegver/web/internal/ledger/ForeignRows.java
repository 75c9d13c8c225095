package org.kegver.web.internal.ledger;

import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Takes rows that no instance of the service wrote off the end of the ledger. */
public record ForeignRows(
    JdbcClient db,
    Transactions transactions,
    RestoreCheck restoreCheck,
    DataFolder folder,
    Clock clock) {
  private static final String FOREIGN = " from ledger where seq < 1 or seq > ?";

  /** Returns the file that now holds the rows, if there were any. */
  public Optional<Path> setAside(Seals seals) {
    return transactions.run(
        Transactions.WAIT_FOR_TURN,
        head -> {
          Ledger.Head own = seals.newest();
          if (restoreCheck.newest().filter(signed -> signed.seq() > own.seq()).isPresent()
              && !restoreCheck.isRestored()) {
            throw new InputException(
                "row "
                    + (own.seq() + 1)
                    + " has a checkpoint, but is not as the service wrote it. Restore a backup");
          }
          Optional<Path> kept = save(own.seq());
          db.sql("delete" + FOREIGN).param(own.seq()).update();
          db.sql("delete from ledger_seals where seq > ?").param(own.seq()).update();
          db.sql("delete from checkpoints where seq > ?").param(own.seq()).update();
          head.moveTo(own);
          return kept;
        });
  }

  private Optional<Path> save(long last) {
    List<String> lines =
        db.sql("select *" + FOREIGN + " order by seq")
            .param(last)
            .query((row, number) -> Ledger.Row.read(row).json() + "\n")
            .list();
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    String name = "foreign-rows-" + clock.millis() + ".jsonl";
    folder.ensure(name, () -> String.join("", lines));
    return Optional.of(folder.file(name));
  }
}
