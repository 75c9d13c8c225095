package org.kegver.web.internal.ledger;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.io.OwnerOnly;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/**
 * Copies the data folder, and the embedded database while it runs, into a folder that is itself a
 * data folder. The copy stays on this machine: no token may be enough to fetch the CA's keys.
 */
@Component
public record Backups(
    Ledger ledger,
    Checkpoints checkpoints,
    RestoreCheck restoreCheck,
    DataFolder data,
    JdbcClient db,
    Clock clock) {
  private static final String FOLDER = "backups";
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /**
   * A finished backup.
   *
   * @param row the ledger row that records it
   * @param database false for PostgreSQL, which has its own tools
   */
  public record Made(Path folder, long row, boolean database) {}

  public synchronized Made make(String actor) {
    long row = ledger.write(writer -> writer.append(new LedgerAction.Backup(actor)));
    checkpoints.sign();
    Path target = data.file(FOLDER).resolve(STAMP.format(clock.instant()) + "-row-" + row);
    Path draft = target.resolveSibling("." + target.getFileName());
    try {
      try {
        copyFolder(data.path(), draft);
        if (ledger.isEmbedded()) {
          copyDatabase(draft);
        }
        BackupMarker.write(new DataFolder(draft), row, ledger.sealed(row).hash().hex());
        Files.move(draft, target);
      } finally {
        FileSystemUtils.deleteRecursively(draft);
      }
      DurableFiles.syncFolder(data.file(FOLDER));
    } catch (IOException e) {
      throw failed(FileErrors.cause(e));
    } catch (InputException e) {
      throw failed(e.getMessage());
    }
    checkpoints.signAfterBackup();
    return new Made(target, row, ledger.isEmbedded());
  }

  private static Refusal failed(String cause) {
    return new Refusal(
        HttpStatus.INSUFFICIENT_STORAGE,
        "backup-failed",
        "The backup cannot be written: " + cause + ".");
  }

  private void copyFolder(Path from, Path to) throws IOException {
    DurableFiles.createPrivateFolder(to);
    try (DirectoryStream<Path> children = Files.newDirectoryStream(from, this::belongs)) {
      for (Path child : children) {
        Path copy = to.resolve(child.getFileName());
        if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
          copyFolder(child, copy);
        } else if (Files.isRegularFile(child)) {
          try (InputStream in = Files.newInputStream(child)) {
            write(in, copy);
          }
        }
      }
    }
    DurableFiles.syncFolder(to);
  }

  /**
   * The checkpoint file and the journal are left out, so that after a restore they still show what
   * was lost.
   */
  private boolean belongs(Path path) {
    String name = path.getFileName().toString();
    return !name.startsWith(".")
        && !name.endsWith(".db")
        && !name.equals("lost+found")
        && !path.equals(data.file(FOLDER))
        && !path.equals(data.file(BackupMarker.FILE))
        && !path.equals(restoreCheck.file())
        && !path.equals(restoreCheck.journal().path());
  }

  /** H2 writes a consistent copy only as a zip file. */
  private void copyDatabase(Path to) throws IOException {
    Path packed = to.resolve(".database.zip");
    db.sql("backup to ?").param(packed.toString()).update();
    try (ZipInputStream zip =
        new ZipInputStream(new BufferedInputStream(Files.newInputStream(packed)))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        write(zip, to.resolve(Path.of(entry.getName()).getFileName()));
      }
    }
    Files.delete(packed);
    DurableFiles.syncFolder(to);
  }

  private static void write(InputStream in, Path file) throws IOException {
    OwnerOnly.createFile(file);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      in.transferTo(Channels.newOutputStream(channel));
      channel.force(true);
    }
  }
}
