package org.kegver.ca.sibling.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;

/**
 * Lines of {@code name = value}. {@link java.util.Properties} would drop the backslashes of a path,
 * cut a profile's name at a space, and let a second line silently replace the first.
 */
final class ConfigLines {
  /** One line of the file. */
  record Setting(int line, String name, String value) {
    <T> T parse(Function<String, T> parser) {
      try {
        return parser.apply(value);
      } catch (InputException e) {
        throw error(e.getMessage());
      }
    }

    InputException error(String clause) {
      return new InputException("line " + line + ", " + Text.quote(name) + ": " + clause);
    }
  }

  /** A comment begins at a # that starts the line or follows a space, outside quotes. */
  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile("(?s)(?<=[=.])\\s*+(?:\"[^\"]*+\"|'[^']*+')|(?<comment>(?:^|\\s)#.*)");

  /** Word processors put the curly ones in place of the others. */
  private static final String QUOTES = "\"'\u2018\u2019\u201c\u201d";

  private final List<Setting> all = new ArrayList<>();

  ConfigLines(byte[] file) {
    List<String> lines = Text.decode(file).replace('\u00a0', ' ').lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = withoutComment(lines.get(i)).strip();
      if (!line.isEmpty()) {
        all.add(setting(i + 1, line));
      }
    }
  }

  private static String withoutComment(String line) {
    Matcher part = QUOTED_OR_COMMENT.matcher(line);
    while (part.find()) {
      if (part.group("comment") != null) {
        return line.substring(0, part.start());
      }
    }
    return line;
  }

  /** Odd characters are refused, since a misread name or path would silently match nothing. */
  private static Setting setting(int number, String line) {
    int equals = line.indexOf('=');
    if (equals <= 0) {
      throw new InputException("line " + number + " is not of the form name = value");
    }
    Setting raw =
        new Setting(number, line.substring(0, equals).strip(), line.substring(equals + 1));
    if (line.codePoints().anyMatch(c -> c == 0xfffd || (c != '\t' && Text.isControl(c)))) {
      throw raw.error("it has a character that is invisible or not UTF-8; save the file as UTF-8");
    }
    return new Setting(number, raw.name(), raw.parse(ConfigLines::unquoted));
  }

  List<Setting> all() {
    return List.copyOf(all);
  }

  /** Every line of a setting that may be repeated. */
  List<Setting> each(String name) {
    return all.stream().filter(setting -> setting.name().equals(name)).toList();
  }

  Optional<Setting> optional(String name) {
    List<Setting> found = each(name);
    if (found.size() > 1) {
      throw found.get(1).error("it is already set on line " + found.get(0).line());
    }
    return found.stream().findFirst();
  }

  Setting required(String name) {
    return optional(name).orElseThrow(() -> missing(name));
  }

  static InputException missing(String name) {
    return new InputException("the setting " + Text.quote(name) + " is missing");
  }

  /** A path, which if relative starts at the folder. */
  static Path path(Path folder, String value) {
    try {
      if (!value.isEmpty()) {
        return folder.resolve(value);
      }
    } catch (InvalidPathException notAPath) {
      // The error below serves this too.
    }
    throw new InputException(Text.quote(value) + " is not a path");
  }

  /** The text without the space and the quotes around it. */
  static String unquoted(String text) {
    String value = text.strip();
    if (value.matches("\".*\"|'.*'")) {
      return value.substring(1, value.length() - 1);
    }
    if (!value.isEmpty() && QUOTES.indexOf(value.charAt(0)) >= 0) {
      throw new InputException("its quotes are not a pair of \" or of '");
    }
    return value;
  }
}
