package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The file by which a data folder knows that it is a backup. It names the backup's row. */
public final class BackupMarker {
  static final String FILE = "this-is-a-backup.txt";

  /** What the body of a backup's row holds. A quote inside a text is escaped, so no other does. */
  static final String ACTION = "\"action\":\"backup\"";

  private static final Pattern ROW = Pattern.compile("row (\\d{1,18}), hash ([0-9a-f]{64})");

  /** A busy service adds rows while its database is being copied. */
  private static final int ROWS_DURING_COPY = 256;

  private BackupMarker() {}

  /**
   * Marks a backup that has no marker, as those of release 0.1.0. Such a folder has no checkpoints,
   * and its ledger ends at or just after a backup's row. A further instance on PostgreSQL can look
   * the same, but the first instance has sealed its database.
   */
  public static void addIfUnmarked(JdbcClient db, DataFolder folder, LedgerSettings settings) {
    if (folder.file(settings.checkpointFile()).toFile().length() > 0
        || folder.file("checkpoints.jsonl").toFile().length() > 0
        || !(folder.has("ledger.mv.db") || Seals.areAbsent(db))) {
      return;
    }
    db.sql(
            "select * from ledger where seq >= (select seq from ledger_head) - ? and kind = 'action'"
                + " and (body like '%\"action\":\"backup\"%' or body like '%\"action\":\"accept-restore\"%') order by seq desc limit 1")
        .param(ROWS_DURING_COPY)
        .query((row, number) -> Ledger.Row.read(row))
        .optional()
        .filter(row -> row.entry().body().contains(ACTION))
        .ifPresent(row -> write(folder, row.entry().seq(), row.hash()));
  }

  static void write(DataFolder folder, long row, String hash) {
    folder.ensure(
        FILE,
        () ->
            "This folder is a backup at row %s, hash %s.\nTo restore it, follow docs/ca/backup.md. The service deletes this file itself.\n"
                .formatted(row, hash));
  }

  static Optional<Ledger.Head> read(DataFolder folder) {
    if (!folder.has(FILE)) {
      return Optional.empty();
    }
    Matcher found =
        ROW.matcher(folder.read(FILE, bytes -> new String(bytes, StandardCharsets.UTF_8)));
    if (!found.find()) {
      throw new InputException(folder.file(FILE) + " is damaged; copy it from the backup again");
    }
    return Optional.of(
        new Ledger.Head(Long.parseLong(found.group(1)), Bytes.fromHex(found.group(2))));
  }

  /** Call this once the folder is safe to serve. */
  public static void remove(DataFolder folder) {
    try {
      if (Files.deleteIfExists(folder.file(FILE))) {
        DurableFiles.syncFolder(folder.path());
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(folder.file(FILE), e);
    }
  }
}
