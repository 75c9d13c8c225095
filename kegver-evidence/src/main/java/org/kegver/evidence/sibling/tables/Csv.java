package org.kegver.evidence.sibling.tables;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Text;

/**
 * Writes rows of CSV (RFC 4180) in which no cell is a formula to a spreadsheet. Commons CSV has no
 * such guard, and would replace only the one line that quotes a cell.
 */
public final class Csv {
  /** A spreadsheet that splits at semicolons starts a cell after one, whatever the quotes say. */
  private static final Pattern FORMULA =
      Pattern.compile("(^|;)(?=[\\s\"]*+[=+\\-@\\uff1d\\uff0b\\uff0d\\uff20])");

  private Csv() {}

  /** The row, with its line end. */
  public static String row(List<String> cells) {
    return cells.stream().map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
  }

  private static String cell(String text) {
    String inert = FORMULA.matcher(Text.printable(text)).replaceAll("$1'");
    return '"' + inert.replace("\"", "\"\"") + '"';
  }
}
