package org.kegver.sibling.format;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;

/**
 * A configuration file with one setting on each line. {@link java.util.Properties} would drop the
 * backslashes of a path, cut a name at a space, and let a second line silently replace the first.
 */
public final class ConfigFile {
  /**
   * One line of the file.
   *
   * @param line its number, counted from 1
   * @param place how an error names the line
   */
  public record Setting(int line, String name, String value, String place) {
    /** Parses the value, and adds the line's number to any error of the parser. */
    public <T> T parse(Function<String, T> parser) {
      try {
        return parser.apply(value);
      } catch (InputException e) {
        throw error(e.getMessage());
      }
    }

    public InputException error(String clause) {
      return new InputException(place + ": " + clause);
    }
  }

  /** A comment begins at a # that starts the line or follows a space. */
  private static final Pattern COMMENT = Pattern.compile("(?s)(?<comment>(?:^|\\s)#.*)");

  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile("(?<=[=.])\\s*+(?:\"[^\"]*+\"|'[^']*+')|" + COMMENT);

  /** Includes curly quotes, because word processors substitute them for straight ones. */
  private static final String QUOTES = "\"'\u2018\u2019\u201c\u201d";

  private final boolean assignments;
  private final List<Setting> all = new ArrayList<>();

  private ConfigFile(byte[] file, boolean assignments) {
    if (file.length > UserFile.MAX_BYTES) {
      throw new InputException("the file is larger than 4 MiB");
    }
    this.assignments = assignments;
    List<String> lines = lines(file, assignments ? QUOTED_OR_COMMENT : COMMENT).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).isEmpty()) {
        all.add(assignments ? assignment(i + 1, lines.get(i)) : words(i + 1, lines.get(i)));
      }
    }
  }

  /** Reads lines of {@code name = value}, where the value may be in quotes. */
  public static ConfigFile ofAssignments(byte[] file) {
    return new ConfigFile(file, true);
  }

  /** Reads lines of {@code name value}. Errors never quote a line, since it may hold a secret. */
  public static ConfigFile ofWords(byte[] file) {
    return new ConfigFile(file, false);
  }

  /** Whether the file's first line of {@code name value} has this name. */
  public static boolean beginsWith(byte[] file, String name) {
    return lines(file, COMMENT)
        .filter(line -> !line.isEmpty())
        .limit(1)
        .anyMatch(line -> words(1, line).name().equals(name));
  }

  public List<Setting> all() {
    return List.copyOf(all);
  }

  /** Every line of a setting that may be repeated. */
  public List<Setting> each(String name) {
    return all.stream().filter(setting -> setting.name().equals(name)).toList();
  }

  /** The line of a setting that must not be repeated. */
  public Optional<Setting> optional(String name) {
    List<Setting> found = each(name);
    if (found.size() > 1) {
      String subject = assignments ? "it" : name + " is given twice; it";
      throw found.get(1).error(subject + " is already set on line " + found.get(0).line());
    }
    return found.stream().findFirst();
  }

  public Setting required(String name) {
    return optional(name).orElseThrow(() -> missing(name));
  }

  public static InputException missing(String name) {
    return new InputException("the setting " + Text.quote(name) + " is missing");
  }

  /** Resolves a path. A relative one is taken to start at the folder. */
  public static Path path(Path folder, String value) {
    try {
      if (!value.isEmpty()) {
        return folder.resolve(value);
      }
    } catch (InvalidPathException notAPath) {
      // The exception below reports this case too.
    }
    throw new InputException(Text.quote(value) + " is not a path");
  }

  /** The text without the space and the quotes around it. */
  public static String unquoted(String text) {
    String value = text.strip();
    if (value.matches("\".*\"|'.*'")) {
      return value.substring(1, value.length() - 1);
    }
    if (!value.isEmpty() && QUOTES.indexOf(value.charAt(0)) >= 0) {
      throw new InputException("its quotes are not a pair of \" or of '");
    }
    return value;
  }

  private static Stream<String> lines(byte[] file, Pattern comments) {
    return Text.decode(file)
        .lines()
        .map(line -> withoutComment(line.replace('\u00a0', ' '), comments).strip());
  }

  private static String withoutComment(String line, Pattern comments) {
    Matcher part = comments.matcher(line);
    while (part.find()) {
      if (part.group("comment") != null) {
        return line.substring(0, part.start());
      }
    }
    return line;
  }

  private static Setting words(int number, String line) {
    String[] words = line.split("\\s+", 2);
    return new Setting(number, words[0], words.length == 2 ? words[1] : "", "line " + number);
  }

  /** Refuses invisible characters, since a name or path with one would silently match nothing. */
  private static Setting assignment(int number, String line) {
    int equals = line.indexOf('=');
    if (equals <= 0) {
      throw new InputException("line " + number + " is not of the form name = value");
    }
    String name = line.substring(0, equals).strip();
    String place = "line " + number + ", " + Text.quote(name);
    Setting raw = new Setting(number, name, line.substring(equals + 1), place);
    if (line.codePoints().anyMatch(c -> c == 0xfffd || (c != '\t' && Text.isControl(c)))) {
      throw raw.error("it has a character that is invisible or not UTF-8; save the file as UTF-8");
    }
    return new Setting(number, name, raw.parse(ConfigFile::unquoted), place);
  }
}
