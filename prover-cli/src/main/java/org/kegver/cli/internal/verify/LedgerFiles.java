package org.kegver.cli.internal.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.ledger.LedgerCheck;

/**
 * Sends the files of {@code kegver ledger verify} there. An export quotes PEM blocks, so another
 * command would take it for one of those.
 */
public final class LedgerFiles {
  private static final String EXPORT = "{\"format\":\"" + LedgerCheck.FORMAT + "\",";
  private static final String CHECKPOINT = "{\"version\":1,\"seq\":";

  private LedgerFiles() {}

  /** What to do with this file instead, if it begins as the service writes one of the two. */
  public static Optional<String> advice(byte[] file) {
    if (isExport(file)) {
      return Optional.of("this is a ledger's export; check it with `kegver ledger verify`");
    }
    return begins(file, CHECKPOINT)
        ? Optional.of(
            "these are a ledger's checkpoints; give them to `kegver ledger verify --checkpoints`")
        : Optional.empty();
  }

  static boolean isExport(byte[] file) {
    return begins(file, EXPORT);
  }

  /** Some browsers unpack a download unasked. */
  static void refuseUnpackedEvidence(Shell shell, Path folder) {
    Path proof = shell.resolve(folder).resolve("proof.jsonl");
    if (Files.isRegularFile(proof) && Files.isRegularFile(proof.resolveSibling("report.json"))) {
      throw new InputException(
          folder
              + ": this is an unpacked evidence archive; give its zip file, or zip its files again without the folder");
    }
  }

  private static boolean begins(byte[] file, String start) {
    return new String(file, 0, Math.min(file.length, start.length()), ISO_8859_1).equals(start);
  }
}
