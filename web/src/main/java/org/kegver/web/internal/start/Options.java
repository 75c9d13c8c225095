package org.kegver.web.internal.start;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;

/**
 * The command line of {@code kegver serve}.
 *
 * @param account whose password is to be reset, instead of serving
 * @param settings as Spring Boot takes them
 */
record Options(Path data, Optional<String> account, List<String> settings) {
  static final String DATA = "kegver.data";

  private static final String PORT = "--server.port=";

  static Options of(String... arguments) {
    List<String> settings = new ArrayList<>();
    String data = System.getenv().getOrDefault("KEGVER_DATA", "");
    Optional<String> account = Optional.empty();
    for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      String name = argument.split("=", 2)[0];
      switch (name) {
        case "--data" -> data = value(name, argument, rest);
        case "--port" -> settings.add(PORT + port(value(name, argument, rest)));
        case "--reset-password" -> account = Optional.of(value(name, argument, rest));
        default -> settings.add(setting(name, argument));
      }
    }
    Path path = Path.of(data.isEmpty() ? "kegver-data" : data).toAbsolutePath().normalize();
    // H2 takes any backslash for a separator, and would keep the ledger in another folder.
    if (path.toString().replace(File.separatorChar, '/').matches("(?s).*([;,*\\\\]|\\$\\{).*")) {
      throw new InputException("no name in the data folder's path may hold ; , * \\ or ${");
    }
    return new Options(path, account, List.copyOf(settings));
  }

  Options withPort(int port) {
    Stream<String> others = settings.stream().filter(setting -> !setting.startsWith(PORT));
    return new Options(data, account, Stream.concat(others, Stream.of(PORT + port)).toList());
  }

  /** Opening a folder would make it, so a mistyped name must be caught first. */
  void requireService() {
    if (!new DataFolder(data).has(StorageKey.FILE)) {
      throw new InputException(data + " is not the data folder of a service");
    }
  }

  private static String port(String text) {
    if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > 65535) {
      throw new InputException("--port takes a number from 0 to 65535");
    }
    return text;
  }

  static String value(String name, String argument, Iterator<String> rest) {
    if (argument.length() > name.length() + 1) {
      return argument.substring(name.length() + 1);
    }
    if (argument.length() > name.length() || !rest.hasNext()) {
      throw new InputException(name + " needs a value");
    }
    return rest.next();
  }

  /** No value is quoted in an error, in case it is a password. */
  private static String setting(String name, String argument) {
    if (!name.matches("--[\\w-]++(?:\\.[\\w\\[\\]-]++)++") || name.equals(argument)) {
      throw new InputException(
          (name.startsWith("-") ? Text.quote(name) : "an argument")
              + " is not understood; see kegver serve --help");
    }
    if (name.equals("--" + DATA)) {
      throw new InputException("name the data folder with --data");
    }
    if (argument.matches("(?is)--[^=]*(password|secret)=.+|.*[?&;]password=.*")) {
      throw new InputException(
          "other users can see arguments, so give "
              + name.substring(2)
              + " in a variable or in application.properties");
    }
    return argument;
  }
}
