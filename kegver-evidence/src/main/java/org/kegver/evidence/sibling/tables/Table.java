package org.kegver.evidence.sibling.tables;

import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;

/**
 * Reads rows of cells as spreadsheets save them: RFC 4180, with any of their separators.
 *
 * <p>Commons CSV was measured in its place. It saved about ten lines, as it needs help with
 * comments and line numbers, but it brought 1 MB of jars and made {@code kegver codes} about 60 ms
 * slower.
 */
final class Table {
  /** A row that is not blank, with the line on which it begins. Its cells are trimmed. */
  record Row(int line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }
  }

  private final String text;
  private final char separator;
  private int at;
  private int line = 1;

  private Table(String text, char separator) {
    this.text = text;
    this.separator = separator;
  }

  /** Lines that begin with # are comments. Empty cells at a row's end are dropped. */
  static List<Row> read(String text, char separator) {
    return new Table(text.replace("\r\n", "\n").replace('\r', '\n'), separator).rows();
  }

  static InputException error(int line, String clause) {
    return new InputException("line " + line + ": " + clause);
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (; at < text.length(); line++) {
      int first = line;
      if (text.charAt(at) == '#' && at + 1 < text.length() && text.charAt(at + 1) != separator) {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end + 1;
        continue;
      }
      List<String> cells = new ArrayList<>();
      do {
        cells.add(cell().replaceAll("[\\h&&[^\\t]]", " ").replace("\u200b", "").strip());
      } while (at < text.length() && text.charAt(at++) == separator);
      while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
        cells.remove(cells.size() - 1);
      }
      if (!cells.isEmpty()) {
        rows.add(new Row(first, cells));
      }
    }
    return rows;
  }

  private String cell() {
    StringBuilder cell = new StringBuilder();
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
    if (text.startsWith("\"", at)) {
      quoted(cell);
    }
    while (at < text.length() && text.charAt(at) != separator && text.charAt(at) != '\n') {
      cell.append(text.charAt(at++));
    }
    return cell.toString();
  }

  private void quoted(StringBuilder cell) {
    int opened = line;
    for (at++; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '"' && !text.startsWith("\"", ++at)) {
        return;
      }
      line += c == '\n' ? 1 : 0;
      cell.append(c);
    }
    throw error(opened, "a quotation mark is never closed");
  }
}
