package org.kegver.web.internal.start;

import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.kegver.InputException;
import org.kegver.internal.Text;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** {@code kegver serve}. */
public final class Serve {
  private static final String HELP =
      """
      Usage: kegver serve [--data DIR] [--port N] [--SETTING=VALUE]...
      Run the enrollment service and the compliance officer's pages.
      The first start makes parameters, a TLS certificate, a development CA and an
      administrator's credentials, and listens on loopback only.
            --data DIR    The data folder. Default: $KEGVER_DATA, or ./kegver-data.
            --port N      Default: 8443. With 0, any free port.
        -h, --help        Show this help message and exit.

      Settings follow Spring Boot's conventions: give them as arguments, as variables,
      or in application.properties in the data folder. docs/service.md lists them.

      Example:
        kegver serve --data /var/lib/kegver --server.address=0.0.0.0 \\
            --kegver.tls.names=ca.example.org
      """;

  private Serve() {}

  /** Returns once the service is ready, or with the exit status if it is not to run. */
  public static OptionalInt run(PrintStream out, PrintStream err, String... arguments) {
    if (Arrays.stream(arguments).anyMatch(List.of("-h", "--help")::contains)) {
      out.print(HELP);
      return OptionalInt.of(0);
    }
    try {
      start(Clock.systemUTC(), arguments).getBean(Welcome.class).print(out);
      return OptionalInt.empty();
    } catch (RuntimeException e) {
      return OptionalInt.of(StartFailures.report(e, err));
    }
  }

  /** Starts a service, which runs until the context is closed. */
  public static ConfigurableApplicationContext start(Clock clock, String... arguments) {
    List<String> settings = new ArrayList<>();
    String data = System.getenv().getOrDefault("KEGVER_DATA", "kegver-data");
    for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      String name = argument.split("=", 2)[0];
      if (name.equals("--data")) {
        data = value(name, argument, rest);
      } else if (name.equals("--port")) {
        settings.add("--server.port=" + value(name, argument, rest));
      } else {
        settings.add(setting(name, argument));
      }
    }
    Path path = Path.of(data).toAbsolutePath().normalize();
    if (path.toString().matches("(?s).*([;,*]|\\$\\{).*")) {
      throw new InputException("the data folder's path must not hold ; , * or ${");
    }
    DataFolder folder = DataFolder.open(path);
    return new SpringApplicationBuilder(Service.class)
        .main(Service.class)
        .properties(
            Map.of(
                "kegver.data",
                path.toString(),
                "spring.config.additional-location",
                "optional:file:" + path + "/"))
        .initializers(
            context -> {
              context.getBeanFactory().registerSingleton("dataFolder", folder);
              context.getBeanFactory().registerSingleton("clock", clock);
            })
        .run(settings.toArray(String[]::new));
  }

  private static String value(String name, String argument, Iterator<String> rest) {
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
    if (!name.matches("--[\\w-]+(\\.[\\w\\[\\]-]+)+") || name.equals(argument)) {
      throw new InputException(
          (name.startsWith("-") ? Text.quote(name) : "an argument")
              + " is not understood; see kegver serve --help");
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
