package org.kegver.cli.internal.audit;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.FormatException.Reading;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Armor;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Pkcs7;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Certificate;

/**
 * Reads a CA's export of any length: PEM blocks, one certificate or PKCS#7 bundle in DER or base64,
 * or a table with a column of either. What it cannot read it reports, since an audit must not lose
 * a certificate.
 *
 * <p>A CSV library cannot read the tables: it needs to be told the separator, and after a stray
 * quote it either stops or swallows the rows that follow.
 */
public final class CertificateExport {
  /** The limit on one row or block. It exceeds the text form of the largest allowed DER. */
  private static final int MAX_PIECE = 1 << 20;

  /** A PKCS#7 bundle is read whole, so its file or PEM block has a limit. */
  private static final int MAX_BUNDLE = 32 << 20;

  private static final String LONG_BUNDLE =
      "this PKCS#7 bundle is larger than 32 MiB; unpack it with `openssl pkcs7 -print_certs`";

  private static final String BEGIN = "-----BEGIN";
  private static final Pattern BUNDLE_BEGINS = Pattern.compile(BEGIN + " (?:PKCS ?#?7|CMS)");

  /** Matches a PEM block in a table cell. Tables are read by row, to notice rows with no block. */
  private static final Pattern BLOCK_IN_CELL = Pattern.compile("(?m)(?:\\S[,;|\t]\"?|^\")" + BEGIN);

  /** How base64 of a certificate begins. */
  private static final Pattern BASE64 = Pattern.compile("MI[IG][\\w+/-]{57}");

  /** Matches data, which no heading contains: a fingerprint, base64, a number or a null. */
  private static final Pattern DATA =
      Pattern.compile("\\p{XDigit}{32}|[A-Za-z0-9+/]{60}|^(?:MI[IG][A-Za-z]|(?:\\d+|NULL|\\\\N)$)");

  private static final String SEPARATORS = ",;|\t";

  /**
   * A certificate, or why there is none where one should be.
   *
   * @param line where it begins in the file
   */
  public record Entry(long line, Optional<Certificate> certificate, String problem) {}

  private final Consumer<Entry> entries;
  private final StringBuilder piece = new StringBuilder();
  private long line = 1;
  private long pieceLine = 1;
  private long count;
  private int headingCells;

  private CertificateExport(Consumer<Entry> entries) {
    this.entries = entries;
  }

  public static void read(InputStream source, Consumer<Entry> entries) throws IOException {
    CertificateExport export = new CertificateExport(entries);
    InputStream in = new BufferedInputStream(source);
    in.mark(MAX_PIECE + 1);
    byte[] head = in.readNBytes(MAX_PIECE);
    in.reset();
    String text = Text.decode(head);
    if (Pkcs7.isSignedData(Bytes.of(head))) {
      export.readBinaryBundle(in);
    } else if (head.length < MAX_PIECE && isOneBareItem(head)) {
      export.emitAll(() -> UserFile.read(head).all(FileKind.CERTIFICATE));
    } else if (text.contains(BEGIN) && !BLOCK_IN_CELL.matcher(text).find()) {
      export.readBlocks(Text.reader(in));
    } else {
      export.readRows(Text.reader(in));
    }
    if (export.count == 0) {
      export.pieceLine = 1;
      export.fail("the file holds no certificate");
    }
  }

  /** Whether the file is a single item of a known kind, in DER or bare base64. */
  private static boolean isOneBareItem(byte[] file) {
    try {
      return !UserFile.read(file).kinds().contains(FileKind.UNKNOWN)
          && (UserFile.isDer(Bytes.of(file)) || !Text.decode(file).contains(BEGIN));
    } catch (FormatException somethingElse) {
      return false;
    }
  }

  private void readBinaryBundle(InputStream in) throws IOException {
    Bytes bundle = Bytes.of(in.readNBytes(MAX_BUNDLE + 1));
    if (bundle.length() > MAX_BUNDLE) {
      fail(LONG_BUNDLE);
    } else {
      emitAll(() -> Pkcs7.certificates(bundle));
    }
  }

  /** Cuts the text before each BEGIN line, so that each piece has one block. */
  private void readBlocks(Reader text) throws IOException {
    boolean longBundle = false;
    for (int c = next(text); c >= 0; c = next(text)) {
      piece.append((char) c);
      if (c == 'N' && piece.indexOf(BEGIN, piece.length() - BEGIN.length()) >= 0) {
        piece.setLength(piece.length() - BEGIN.length());
        endBlock();
        piece.append(BEGIN);
        longBundle = false;
      } else if (piece.length() == MAX_PIECE) {
        longBundle = BUNDLE_BEGINS.matcher(piece).lookingAt();
      } else if (longBundle) {
        if (piece.length() > MAX_BUNDLE) {
          fail(LONG_BUNDLE + "; the rest was not read");
          return;
        }
      } else if ((piece.length() > MAX_PIECE && c == '\n') || piece.length() > 2 * MAX_PIECE) {
        endBlock();
      }
    }
    endBlock();
  }

  private void endBlock() {
    String text = piece.toString();
    Optional<Armor.Block> block = Armor.blocks(text).stream().findFirst();
    block.ifPresent(this::readBlock);
    String[] parts = text.split("-----END", -1);
    int blocks = block.isPresent() ? 1 : 0;
    boolean stray = parts.length > blocks && BASE64.matcher(parts[blocks]).find();
    if (stray || parts.length > blocks + 1 || (block.isEmpty() && text.startsWith(BEGIN))) {
      fail("near here is a PEM block whose BEGIN line is missing or damaged");
    }
    beginPiece();
  }

  /** Keys, requests and revocation lists often share a file with certificates. */
  private void readBlock(Armor.Block block) {
    FileKind kind = block.body().map(CertificateExport::kindOf).orElse(FileKind.UNKNOWN);
    switch (kind == FileKind.UNKNOWN ? block.kind() : kind) {
      case CERTIFICATE -> emit(block::decode);
      case PKCS7 -> emitAll(() -> Pkcs7.certificates(block.decode()));
      case PKCS12, UNKNOWN -> fail("this PEM block is of a kind that may hide certificates");
      default -> {}
    }
  }

  private static FileKind kindOf(String base64) {
    return Armor.base64(base64).map(FileKind::ofContent).orElse(FileKind.UNKNOWN);
  }

  /**
   * A row ends at a line end outside quotes (RFC 4180). Only a quote at the start of a cell opens a
   * quoted cell. If it is never closed, the next row's opening quote ends the row, so no row is
   * lost.
   */
  private void readRows(Reader text) throws IOException {
    boolean quoted = false;
    int last = '\n';
    for (int c = next(text); c >= 0; c = next(text)) {
      if (c == '"') {
        if (quoted && isLineEnd(last) && !endsCell(peek(text))) {
          endRow();
        } else {
          quoted = !quoted && (last == '"' || endsCell(last));
        }
      }
      if (isLineEnd(c) && !quoted) {
        endRow();
      } else if (piece.append((char) c).length() > MAX_PIECE) {
        fail("this row is longer than 1 MiB, or a quote is not closed; the rest was not read");
        return;
      }
      last = c == ' ' ? last : c;
    }
    endRow();
  }

  private static boolean isLineEnd(int c) {
    return c == '\n' || c == '\r';
  }

  private static boolean endsCell(int c) {
    return c < 0 || isLineEnd(c) || SEPARATORS.indexOf(c) >= 0;
  }

  private static int peek(Reader text) throws IOException {
    text.mark(1);
    int c = text.read();
    text.reset();
    return c;
  }

  private void endRow() {
    // Base64 has none of the separators, so the quoting of other columns does not matter.
    List<String> cells =
        Arrays.stream(piece.toString().split("[\"" + SEPARATORS + "]", -1))
            .map(String::strip)
            .filter(cell -> !cell.isEmpty())
            .toList();
    long before = count;
    cells.forEach(this::readCell);
    if (count == before && !cells.isEmpty()) {
      if (count == 0 && isHeading(cells)) {
        headingCells = cells.size();
      } else {
        fail("this row holds no readable certificate");
      }
    }
    beginPiece();
  }

  private void readCell(String cell) {
    List<Armor.Block> blocks = Armor.blocks(cell);
    FileKind kind = kindOf(cell);
    if (!blocks.isEmpty()) {
      blocks.forEach(this::readBlock);
    } else if (kind == FileKind.CERTIFICATE) {
      emit(Armor.base64(cell)::orElseThrow);
    } else if (kind == FileKind.PKCS7) {
      emitAll(() -> Pkcs7.certificates(Armor.base64(cell).orElseThrow()));
    } else if (kind == FileKind.UNKNOWN && BASE64.matcher(cell).lookingAt()) {
      fail("this row holds a damaged certificate");
    }
  }

  /** Titles come first, and then one header that is wider than they are. */
  private boolean isHeading(List<String> cells) {
    return (headingCells <= 1 || cells.size() > headingCells)
        && cells.stream().noneMatch(DATA.asPredicate());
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

  private void emitAll(Reading<List<Bytes>> certificates) {
    try {
      certificates.get().forEach(der -> emit(() -> der));
    } catch (FormatException e) {
      fail(e.getMessage());
    }
  }

  private void emit(Reading<Bytes> der) {
    try {
      entries.accept(new Entry(pieceLine, Optional.of(Certificate.decode(der.get())), ""));
      count++;
    } catch (FormatException e) {
      fail(e.getMessage());
    }
  }

  private void fail(String problem) {
    entries.accept(new Entry(pieceLine, Optional.empty(), problem));
    count++;
  }
}
