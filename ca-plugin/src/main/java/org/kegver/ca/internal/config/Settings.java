package org.kegver.ca.internal.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.kegver.InputException;
import org.kegver.internal.Text;
import org.kegver.internal.format.TextDecoder;

/**
 * Lines of {@code name = value}. {@link java.util.Properties} would drop the backslashes of a path,
 * cut a profile's name at a space, and let a second line silently replace the first.
 */
final class Settings {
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

  private final List<Setting> all = new ArrayList<>();

  Settings(byte[] file) {
    List<String> lines = TextDecoder.decode(file).replace('\u00a0', ' ').lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      // A comment begins at a # that starts the line or follows a space.
      String line = lines.get(i).replaceFirst("(^|\\s)#.*", "").strip();
      if (line.isEmpty()) {
        continue;
      }
      int equals = line.indexOf('=');
      if (equals <= 0) {
        throw new InputException("line " + (i + 1) + " is not of the form name = value");
      }
      String value = unquoted(line.substring(equals + 1).strip());
      all.add(new Setting(i + 1, line.substring(0, equals).strip(), value));
    }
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

  private static String unquoted(String value) {
    return value.matches("\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value;
  }
}
