package org.kegver.cli.internal.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.FileErrors;

/** Reads a CA's logs and exports, and names the right command for a file of another kind. */
public final class CaRecords {
  private static final int HEAD_BYTES = 64;
  private static final String ZIP =
      "this is a zip file; unpack it or, if it is an evidence archive, check it with `kegver verify`";

  private static final String EXPORT = "{\"format\":\"" + LedgerCheck.FORMAT + "\",";
  private static final String CHECKPOINT = "{\"version\":1,\"seq\":";

  /** Reads a file of any length. */
  public interface Reading {
    void read(Path file, InputStream in) throws IOException;
  }

  private CaRecords() {}

  public static void requireArchive(Shell shell, Path archive) {
    if (!Files.isDirectory(shell.resolve(archive))) {
      throw new InputException(
          archive
              + " is not a folder; --archive takes the folder of requests, and --pack the pack that `kegver ledger pack` writes");
    }
  }

  /** Reads each log or export of certificates, also those in folders, or says why it cannot. */
  public static void readEach(
      Shell shell, List<Path> files, Reading reading, BiConsumer<Path, String> unreadable) {
    for (FileWalk.Entry entry : FileWalk.expand(shell, files)) {

      try {
        read(shell, entry.readable(), false, reading);
      } catch (IOException e) {
        unreadable.accept(entry.path(), FileErrors.cause(e));
      }
    }
  }

  /** Reads a file, unless its first bytes show that it is for another command. */
  public static void read(Shell shell, Path file, boolean wantsLedger, Reading reading)
      throws IOException {
    try (PushbackInputStream in = new PushbackInputStream(shell.open(file), HEAD_BYTES)) {
      byte[] head = in.readNBytes(HEAD_BYTES);
      Optional<String> advice = EvidenceArchive.isZip(head) ? Optional.of(ZIP) : advice(head);
      if (advice.isPresent() && !(wantsLedger && begins(head, EXPORT))) {
        throw new IOException(advice.orElseThrow());
      }
      in.unread(head);
      reading.read(file, in);
    }
  }

  /**
   * What to do instead with a ledger's export or checkpoints. An export quotes PEM blocks, so
   * another command would mistake it for one of those.
   */
  public static Optional<String> advice(byte[] file) {
    if (begins(file, EXPORT)) {
      return Optional.of("this is a ledger's export; check it with `kegver ledger verify`");
    }
    return begins(file, CHECKPOINT)
        ? Optional.of(
            "these are a ledger's checkpoints; give them to `kegver ledger verify --checkpoints`")
        : Optional.empty();
  }

  /** Why a file could not be read or parsed, as a clause. */
  public static String cause(Exception e) {
    return e instanceof IOException failed
        ? FileErrors.cause(failed)
        : String.valueOf(e.getMessage());
  }

  /** Refuses an unpacked evidence archive. Some browsers unpack a download unasked. */
  static void refuseUnpackedEvidence(Shell shell, Path folder) {
    Path proof = shell.resolve(folder).resolve("proof.jsonl");
    if (Files.isRegularFile(proof) && Files.isRegularFile(proof.resolveSibling("report.json"))) {
      throw new InputException(
          folder
              + ": this is an unpacked evidence archive; give its zip file, or zip its files again without the folder");
    }
  }

  /** Reads a file of checkpoints that were kept elsewhere, which must hold one. */
  public static void readCheckpoints(Shell shell, Path kept, Checkpoint.Sink sink) {
    AtomicLong count = new AtomicLong();
    try (InputStream in = shell.open(kept)) {
      long cut =
          Checkpoint.readAll(
              in,
              checkpoint -> {
                sink.accept(checkpoint);
                count.incrementAndGet();
              });
      if (count.get() == 0) {
        throw new InputException("it holds no checkpoint");
      }
      if (cut > 0) {
        shell.error(kept + ": passed over, as cut short: " + Text.count(cut, "line"));
      }
    } catch (IOException e) {
      throw FileErrors.cannotRead(kept, e);
    } catch (InputException e) {
      throw e.in(kept.toString());
    }
  }

  private static boolean begins(byte[] file, String start) {
    return new String(file, 0, Math.min(file.length, start.length()), ISO_8859_1).equals(start);
  }
}
