package org.kegver.evidence.sibling.tables;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.NamePattern;
import org.kegver.evidence.sibling.tables.Table.Row;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;

/**
 * Reads a list of names, or a table with a header. A cell that is misread would grant a name, so an
 * ambiguous file is refused.
 *
 * @param notes what was left out, to tell the user
 */
public record DeviceList(List<Device> devices, List<String> notes) {
  /** The most codes that the service makes in one call. */
  public static final int MAX_DEVICES = 5000;

  /** The longest life that the service gives a code. */
  public static final int MAX_DAYS = 3650;

  private static final int MAX_COLUMNS = 1000;

  /** A name with no dot, number or prefix. It could as well be a heading or a place. */
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}_-]++");

  /** A device. {@code word} is present if the row grants nothing but one bare word. */
  private record Entry(Device device, Optional<String> word) {}

  /**
   * Reads the contents of a file.
   *
   * @throws InputException if it is no such list; the message names the line
   */
  public static DeviceList read(byte[] file) {
    String text = text(file);
    Optional<InputException> failure = Optional.empty();
    List<Row> best = List.of();
    int header = DeviceHeader.NONE;
    // The separator is the one under which the header has the most columns.
    for (char separator : new char[] {',', ';', '\t', '|'}) {
      try {
        List<Row> rows = Table.read(text, separator);
        int found = DeviceHeader.find(rows);
        if (found != DeviceHeader.NONE
            && (header == DeviceHeader.NONE || width(rows, found) > width(best, header))) {
          best = rows;
          header = found;
        }
      } catch (InputException e) {
        failure = failure.or(() -> Optional.of(e));
      }
    }
    if (header == DeviceHeader.NONE && failure.isPresent()) {
      throw failure.orElseThrow();
    }
    DeviceList list = header == DeviceHeader.NONE ? plain(text) : table(best, header, text);
    if (list.devices.isEmpty()) {
      throw new InputException("the file lists no device");
    }
    list.requireDistinct();
    return list;
  }

  private static String text(byte[] file) {
    if (file.length > UserFile.MAX_BYTES) {
      throw new InputException("the file is larger than 4 MiB");
    }
    String start = Bytes.of(file).slice(0, Math.min(4, file.length)).hex();
    if (start.equals("504b0304") || start.equals("d0cf11e0")) {
      throw new InputException("this is a workbook; save it as CSV UTF-8");
    }
    String text = Text.decode(file);
    int bad = text.indexOf(0xfffd);
    if (bad >= 0) {
      throw Table.error(
          (int) text.substring(0, bad + 1).lines().count(),
          "this is not UTF-8, so its letters are not certain; save the file as CSV UTF-8");
    }
    // Strip Excel's "sep=" line and the DOS end-of-file character.
    return text.replaceFirst("(?i)^\"?sep=.\"?", "").replaceFirst("\\x1a\\s*$", "");
  }

  private static int width(List<Row> rows, int index) {
    return rows.get(index).cells().size();
  }

  /** Without a header nothing says what a second column holds, so there may be only one. */
  private static DeviceList plain(String text) {
    List<Entry> entries = new ArrayList<>();
    for (Row row : Table.read(text, ',')) {
      String names = row.cell(0).replaceFirst("(?<!;);++$", "");
      if (row.cells().size() > 1 || names.matches("(?s).*[\\t\\n;|=].*")) {
        throw Table.error(
            row.line(),
            "without a header, a line holds only names, with spaces between; for columns, begin"
                + " the list with a header of the columns names, subject, label, days or uses");
      }
      if (!names.isEmpty()) {
        entries.add(entry(new Row(row.line(), List.of(names)), List.of(DeviceColumn.NAMES)));
      }
    }
    return new DeviceList(withoutStrayWords(entries), List.of());
  }

  /** A lone word among fuller names is more likely a heading, a section or a remark than a host. */
  private static List<Device> withoutStrayWords(List<Entry> entries) {
    boolean onlyWords = entries.stream().allMatch(entry -> entry.word().isPresent());
    for (Entry entry : entries) {
      if (!onlyWords && entry.word().isPresent()) {
        throw Table.error(
            entry.device().line(),
            "this may be a heading; remove "
                + Text.quote(entry.word().orElseThrow())
                + ", or write DNS: before it if it is a name");
      }
    }
    return entries.stream().map(Entry::device).toList();
  }

  private static DeviceList table(List<Row> rows, int index, String text) {
    Row header = rows.get(index);
    if (header.cells().size() > MAX_COLUMNS) {
      throw Table.error(header.line(), "there are more than " + Text.count(MAX_COLUMNS, "column"));
    }
    List<String> notes = new ArrayList<>();
    rows.subList(0, index)
        .forEach(row -> notes.add("line " + row.line() + " is taken for a title"));
    // A row that begins with a label such as "#12" reads as a comment, so tell the user.
    Set<Integer> read = rows.stream().map(Row::line).collect(Collectors.toSet());
    List<String> lines = text.lines().toList();
    for (int line = header.line() + 1; line <= lines.size(); line++) {
      if (lines.get(line - 1).startsWith("#") && !read.contains(line)) {
        notes.add("line " + line + " is taken for a comment; if it is a row, quote its first cell");
      }
    }
    List<DeviceColumn> columns =
        new ArrayList<>(header.cells().stream().map(DeviceColumn::of).toList());
    boolean named =
        columns.stream().anyMatch(DeviceColumn::holdsNames)
            || columns.contains(DeviceColumn.SUBJECT)
            || columns.contains(DeviceColumn.PATTERNS);
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i) == DeviceColumn.NAME) {
        DeviceColumn spare =
            columns.contains(DeviceColumn.LABEL) ? DeviceColumn.OTHER : DeviceColumn.LABEL;
        columns.set(i, named ? spare : DeviceColumn.NAMES);
        named = true;
        if (columns.get(i) == DeviceColumn.LABEL) {
          notes.add("the column " + Text.quote(header.cell(i)) + " is taken for the label");
        }
      }
      DeviceColumn column = columns.get(i);
      if (column == DeviceColumn.OTHER) {
        notes.add(
            header.cell(i).isEmpty()
                ? "column " + (i + 1) + " has no heading, and is not used"
                : "the column " + Text.quote(header.cell(i)) + " is not used");
      } else if (!column.holdsNames() && columns.indexOf(column) < i) {
        throw Table.error(
            header.line(), "the column " + Text.quote(header.cell(i)) + " is there twice");
      }
    }
    List<Entry> entries =
        rows.subList(index + 1, rows.size()).stream()
            .filter(row -> !row.cells().equals(header.cells()))
            .map(row -> entry(row, columns))
            .toList();
    return new DeviceList(withoutStrayWords(entries), List.copyOf(notes));
  }

  private static Entry entry(Row row, List<DeviceColumn> columns) {
    return FormatException.asInput("line " + row.line() + ": ", () -> readRow(row, columns));
  }

  private static Entry readRow(Row row, List<DeviceColumn> columns) throws FormatException {
    require(
        row.cells().size() <= columns.size(),
        "there are more cells than headings; put quotes around a cell with a comma");
    Function<DeviceColumn, String> cell =
        c -> columns.contains(c) ? row.cell(columns.indexOf(c)) : "";
    List<String> words = new ArrayList<>();
    List<AltName> names = new ArrayList<>();
    for (int i = 0; i < row.cells().size(); i++) {
      if (!columns.get(i).holdsNames()) {
        continue;
      }
      List<String> split =
          Pattern.compile("[\\s,;]+").splitAsStream(row.cell(i)).filter(w -> !w.isEmpty()).toList();
      require(
          split.size() <= 1 || split.stream().allMatch(word -> word.matches(".*[.:@].*")),
          Text.quote(row.cell(i))
              + " may be words, and not names; among several, write a short name as DNS:name");
      words.addAll(split);
      for (String word : split) {
        names.add(name(columns.get(i), word));
      }
    }
    String subject = DistinguishedName.parse(cell.apply(DeviceColumn.SUBJECT)).text();
    List<NamePattern> patterns =
        NamePattern.parseAll(
            Pattern.compile("[\\s,;]+")
                .splitAsStream(cell.apply(DeviceColumn.PATTERNS))
                .filter(w -> !w.isEmpty())
                .toList());
    require(
        !subject.isEmpty() || !words.isEmpty() || !patterns.isEmpty(),
        "there is neither a name nor a subject");
    Device device =
        new Device(
            row.line(),
            cell.apply(DeviceColumn.LABEL).replaceAll("\\s+", " "),
            subject,
            AltName.texts(names.stream().distinct().toList()),
            number("days", cell.apply(DeviceColumn.DAYS)),
            number("uses", cell.apply(DeviceColumn.USES)),
            NamePattern.texts(patterns),
            Optional.of(cell.apply(DeviceColumn.PROFILE)).filter(name -> !name.isEmpty()));
    boolean isWord = subject.isEmpty() && words.size() == 1 && WORD.matcher(words.get(0)).matches();
    return new Entry(device, isWord ? Optional.of(words.get(0)) : Optional.empty());
  }

  private static AltName name(DeviceColumn column, String word) throws FormatException {
    require(
        !word.matches("(?i)total|sum|none|null|na|nan|tbd"),
        "the name "
            + Text.quote(word)
            + ": it may be a remark; if it is a name, write DNS: before it");
    return column == DeviceColumn.HOSTS && !word.matches("(?i)(URI|email):.*")
        ? AltName.parseHost(word)
        : AltName.parse(word);
  }

  /** A spreadsheet may write 7 as 7.00, but 1.000 could be a thousand. */
  private static Optional<Integer> number(String column, String text) throws FormatException {
    String digits = text.replaceFirst("[.,]00?$", "");
    require(
        text.isEmpty() || digits.matches("0*[1-9][0-9]{0,8}"),
        column + " must be a whole number from 1, and is " + Text.quote(text));
    return text.isEmpty() ? Optional.empty() : Optional.of(Integer.valueOf(digits));
  }

  private void requireDistinct() {
    Map<List<Object>, Integer> seen = new HashMap<>();
    for (Device device : devices) {
      Integer first =
          seen.putIfAbsent(
              List.of(
                  device.subject(),
                  Set.copyOf(device.names()),
                  Set.copyOf(device.patterns()),
                  device.profile()),
              device.line());
      if (first != null) {
        throw Table.error(
            device.line(),
            "line " + first + " has the same names; remove one, and raise uses if need be");
      }
    }
  }

  /** One row of the operator's list, which gets one code. */
  public record Device(
      int line,
      String label,
      String subject,
      List<String> names,
      Optional<Integer> days,
      Optional<Integer> uses,
      List<String> patterns,
      Optional<String> profile) {}
}
