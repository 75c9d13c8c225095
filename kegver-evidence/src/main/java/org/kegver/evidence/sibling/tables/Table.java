package org.kegver.evidence.sibling.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.kegver.InputException;

/** Reads rows of cells as spreadsheets save them: RFC 4180, with any of their separators. */
final class Table {
  /** A row that is not blank, with the line on which it begins. Its cells are trimmed. */
  record Row(int line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }
  }

  private static final String LAST_ROW = "end";

  private Table() {}

  /** Lines that begin with # are comments. Empty cells at a row's end are dropped. */
  static List<Row> read(String text, char separator) {
    CSVFormat format =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(separator)
            .setCommentMarker('#')
            .setIgnoreSurroundingSpaces(true)
            .setTrailingData(true)
            .setLenientEof(true)
            .get();
    // A first cell of just # is the heading of row numbers, so a space keeps it from being a
    // comment.
    String table =
        text.replaceAll("\r\n?", "\n").replaceAll("(?md)^#(?=\\" + separator + ")", " #");
    List<Row> rows = new ArrayList<>();
    // A quote that is never closed swallows the added last row, and so shows its own line.
    try (CSVParser parser = CSVParser.parse(table + "\n" + LAST_ROW, format)) {
      int breaks = 0;
      for (CSVRecord record : parser) {
        breaks = (int) record.stream().flatMapToInt(String::chars).filter(c -> c == '\n').count();
        List<String> cells = new ArrayList<>(record.stream().map(Table::trim).toList());
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
          cells.remove(cells.size() - 1);
        }
        if (!cells.isEmpty()) {
          rows.add(new Row((int) parser.getCurrentLineNumber() - breaks, cells));
        }
      }
      Row last = rows.remove(rows.size() - 1);
      if (breaks > 0) {
        throw error(last.line(), "a quotation mark is never closed");
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static InputException error(int line, String clause) {
    return new InputException("line " + line + ": " + clause);
  }

  private static String trim(String cell) {
    return cell.replaceAll("[\\h&&[^\\t]]", " ").replace("\u200b", "").strip();
  }
}
