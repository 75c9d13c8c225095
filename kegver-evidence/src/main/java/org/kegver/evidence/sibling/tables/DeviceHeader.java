package org.kegver.evidence.sibling.tables;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.kegver.evidence.sibling.tables.Table.Row;

/** Finds the header of a device list, below any titles. */
final class DeviceHeader {
  static final int NONE = -1;

  private static final int MAX_TITLE_ROWS = 10;

  /** The quantifiers are possessive, since Java would otherwise recurse for each label. */
  private static final Pattern HOST = Pattern.compile("[\\w*-]++(?:\\.[\\w-]++)++|[\\w-]*\\d");

  /** A cell that begins with a domain name, an IP address, a prefixed name, a URI or a subject. */
  private static final Pattern NAME =
      Pattern.compile(
          "(?s)[^\\s.]++\\.\\S*?\\p{L}.*|\\d++(?:\\.\\d++){3}.*|\\p{Alpha}++:\\S.*|/?\\w++=.*");

  private DeviceHeader() {}

  /**
   * The header's index, or {@link #NONE}. A title such as "Devices" reads like a header too, so the
   * header is the last such row above the first device.
   */
  static int find(List<Row> rows) {
    int header = NONE;
    for (int i = 0; i < Math.min(rows.size(), MAX_TITLE_ROWS + 1); i++) {
      Row row = rows.get(i);
      if (header == NONE) {
        if (isHeader(row)) {
          header = i;
        } else if (isHost(row)) {
          return NONE;
        }
      } else if (isDevice(row, rows.get(header))) {
        break;
      } else if (isHeader(row) && !row.cells().equals(rows.get(header).cells())) {
        requireTitle(rows, header, i);
        header = i;
      }
    }
    return header;
  }

  /** Fails if the earlier row may be the header and the later one a device named, say, "host". */
  private static void requireTitle(List<Row> rows, int earlier, int later) {
    Row title = rows.get(earlier);
    Row header = rows.get(later);
    boolean namesFollow =
        later + 1 < rows.size() && (isHost(rows.get(later + 1)) || hasName(rows.get(later + 1)));
    if (headings(header) <= headings(title)
        && header.cells().size() <= title.cells().size()
        && !namesFollow) {
      throw Table.error(
          header.line(),
          "both this and line "
              + title.line()
              + " may be the header; remove the title, or write a short name as DNS:name");
    }
  }

  private static boolean isHeader(Row row) {
    return row.cells().stream().map(DeviceColumn::of).anyMatch(DeviceColumn::grants);
  }

  private static long headings(Row row) {
    return row.cells().stream()
        .map(DeviceColumn::of)
        .filter(column -> column != DeviceColumn.OTHER)
        .count();
  }

  private static boolean isHost(Row row) {
    return row.cells().size() == 1 && HOST.matcher(row.cell(0)).matches();
  }

  private static boolean hasName(Row row) {
    return row.cells().stream().anyMatch(cell -> NAME.matcher(cell).matches());
  }

  /** Whether the row has a name in a column that this header uses for names or a subject. */
  private static boolean isDevice(Row row, Row header) {
    return IntStream.range(0, header.cells().size())
        .filter(i -> DeviceColumn.of(header.cell(i)).grants())
        .mapToObj(row::cell)
        .anyMatch(cell -> HOST.matcher(cell).matches() || NAME.matcher(cell).matches());
  }
}
