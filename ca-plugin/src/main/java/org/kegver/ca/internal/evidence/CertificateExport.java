package org.kegver.ca.internal.evidence;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.kegver.internal.Bytes;
import org.kegver.internal.format.Armor;
import org.kegver.internal.format.FileKind;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.format.TextDecoder;
import org.kegver.internal.format.UserFile;
import org.kegver.internal.pkix.Certificate;

/**
 * Reads a CA's export of any length: PEM blocks, one certificate in DER or base64, or a table with
 * a column of base64. What it cannot read it reports, since an audit must not lose a certificate.
 */
public final class CertificateExport {
  /** More than any certificate within the limit on DER takes as text. */
  private static final int MAX_PIECE = 1 << 20;

  private static final String BEGIN = "-----BEGIN";

  /** A run as long as a fingerprint or a line of base64, which no heading has. */
  private static final Pattern DATA = Pattern.compile("\\p{XDigit}{32}|[A-Za-z0-9+/]{60}");

  /**
   * A certificate, or why there is none where one should be.
   *
   * @param line where it begins in the file
   */
  public record Entry(long line, Optional<Certificate> certificate, String problem) {}

  private interface Reading {
    Certificate get() throws FormatException;
  }

  private final Consumer<Entry> entries;
  private final StringBuilder piece = new StringBuilder();
  private long line = 1;
  private long pieceLine = 1;
  private boolean any;

  private CertificateExport(Consumer<Entry> entries) {
    this.entries = entries;
  }

  public static void read(InputStream source, Consumer<Entry> entries) throws IOException {
    CertificateExport export = new CertificateExport(entries);
    InputStream in = new BufferedInputStream(source);
    in.mark(MAX_PIECE + 1);
    byte[] head = in.readNBytes(MAX_PIECE);
    in.reset();
    if (head.length < MAX_PIECE && isOneBareItem(head)) {
      export.readWhole(head);
    } else if (TextDecoder.decode(head).contains(BEGIN)) {
      export.readBlocks(TextDecoder.reader(in));
    } else {
      export.readRows(TextDecoder.reader(in));
    }
    if (!export.any) {
      export.pieceLine = 1;
      export.fail("the file holds no certificate");
    }
  }

  /** DER or base64 of one thing whose kind is known. */
  private static boolean isOneBareItem(byte[] file) {
    try {
      return !UserFile.read(file).kinds().contains(FileKind.UNKNOWN)
          && (UserFile.isDer(Bytes.of(file)) || !TextDecoder.decode(file).contains(BEGIN));
    } catch (FormatException somethingElse) {
      return false;
    }
  }

  private void readWhole(byte[] file) {
    try {
      for (Bytes der : UserFile.read(file).all(FileKind.CERTIFICATE)) {
        emit(() -> Certificate.decode(der));
      }
    } catch (FormatException e) {
      fail(e.getMessage());
    }
  }

  /** Cuts the text before each BEGIN line, so that each piece has one block. */
  private void readBlocks(Reader text) throws IOException {
    for (int c = next(text); c >= 0; c = next(text)) {
      piece.append((char) c);
      if (c == 'N' && piece.indexOf(BEGIN, piece.length() - BEGIN.length()) >= 0) {
        piece.setLength(piece.length() - BEGIN.length());
        endBlock();
        piece.append(BEGIN);
      } else if ((piece.length() > MAX_PIECE && c == '\n') || piece.length() > 2 * MAX_PIECE) {
        endBlock();
      }
    }
    endBlock();
  }

  private void endBlock() {
    String text = piece.toString();
    Optional<Armor.Block> block = Armor.blocks(text).stream().findFirst();
    int ends = text.split("-----END", -1).length - 1;
    if (block.isPresent() && block.orElseThrow().kind() == FileKind.CERTIFICATE) {
      emit(() -> Certificate.decode(block.orElseThrow().decode()));
    } else if (block.isPresent() && block.orElseThrow().kind() == FileKind.PKCS7) {
      fail("this is a PKCS#7 bundle; unpack it with `openssl pkcs7 -print_certs`");
    } else if (block.filter(found -> found.kind() == FileKind.UNKNOWN).isPresent()) {
      fail("this PEM block is of an unknown kind");
    }
    if (ends > (block.isPresent() ? 1 : 0)) {
      fail("near here is a PEM block whose BEGIN line is missing or damaged");
    }
    beginPiece();
  }

  /** A row ends at a line end outside quotes (RFC 4180). */
  private void readRows(Reader text) throws IOException {
    boolean quoted = false;
    for (int c = next(text); c >= 0; c = next(text)) {
      quoted ^= c == '"';
      if ((c == '\n' || c == '\r') && !quoted) {
        endRow();
      } else if (piece.append((char) c).length() > MAX_PIECE) {
        fail("this row is longer than 1 MiB, or a quote is not closed; the rest was not read");
        return;
      }
    }
    endRow();
  }

  private void endRow() {
    String row = piece.toString();
    int found = 0;
    // Base64 has none of the separators, so the quoting of other columns does not matter.
    for (String field : row.split("[,;|\t\"]", -1)) {
      Optional<Bytes> der =
          Armor.base64(field).filter(bytes -> FileKind.ofContent(bytes) == FileKind.CERTIFICATE);
      if (der.isPresent()) {
        emit(() -> Certificate.decode(der.orElseThrow()));
        found++;
      }
    }
    // Titles and a header come before the first certificate, and hold nothing that looks like one.
    boolean blank = row.replaceAll("[\\s,;|\"]", "").isEmpty();
    if (found == 0 && !blank && (any || DATA.matcher(row).find())) {
      fail("this row holds no readable certificate");
    }
    beginPiece();
  }

  private int next(Reader text) throws IOException {
    int c = text.read();
    line += c == '\n' ? 1 : 0;
    return c;
  }

  private void beginPiece() {
    piece.setLength(0);
    pieceLine = line;
  }

  private void emit(Reading reading) {
    try {
      entries.accept(new Entry(pieceLine, Optional.of(reading.get()), ""));
      any = true;
    } catch (FormatException e) {
      fail(e.getMessage());
    }
  }

  private void fail(String problem) {
    entries.accept(new Entry(pieceLine, Optional.empty(), problem));
    any = true;
  }
}
