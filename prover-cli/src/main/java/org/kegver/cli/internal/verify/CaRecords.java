package org.kegver.cli.internal.verify;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.archive.EvidenceArchive;

/** Opens what a CA has kept, for {@code audit} and the {@code ledger} commands. */
public final class CaRecords {
  private static final int HEAD_BYTES = 64;
  private static final String ZIP =
      "this is a zip file; unpack it or, if it is an evidence archive, check it with `kegver verify`";

  private CaRecords() {}

  public static void requireArchive(Shell shell, Path archive) {
    if (!Files.isDirectory(shell.resolve(archive))) {
      throw new InputException(
          archive
              + " is not a folder; --archive takes the folder of requests, which docs/ledger.md also makes from a ledger's export");
    }
  }

  /**
   * A log or an export of certificates. A file that another command reads is refused as a whole.
   */
  public static InputStream open(Shell shell, Path file) throws IOException {
    return open(shell, file, head -> false);
  }

  /** The same for a ledger's export. */
  public static InputStream openLedger(Shell shell, Path file) throws IOException {
    return open(shell, file, LedgerFiles::isExport);
  }

  private static InputStream open(Shell shell, Path file, Predicate<byte[]> wanted)
      throws IOException {
    PushbackInputStream in = new PushbackInputStream(shell.open(file), HEAD_BYTES);
    try {
      byte[] head = in.readNBytes(HEAD_BYTES);
      Optional<String> advice =
          EvidenceArchive.isZip(head) ? Optional.of(ZIP) : LedgerFiles.advice(head);
      if (advice.isPresent() && !wanted.test(head)) {
        throw new IOException(advice.orElseThrow());
      }
      in.unread(head);
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}
