package org.kegver.web.internal.start;

import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.web.internal.maintenance.DatabaseMove;
import org.kegver.web.internal.maintenance.Maintenance;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/**
 * Runs {@code kegver database}. It needs the data folder and no token, since a changed database may
 * know no account.
 */
public final class DatabaseCommand {
  private static final String URL = "spring.datasource.url";
  private static final String HELP =
      """
      Usage: kegver database compare|rebuild|move [--data DIR] [--SETTING=VALUE]...
      Work on a service's database, with the settings of kegver serve. With the
      embedded database, stop the service first.
        compare  Check each ledger row's hash and seal, and each table that is derived
                 from the rows. Exits with 1 if something differs.
        rebuild  Derive those tables anew, and set aside rows that the service did not
                 write. The service then issues again.
        move     Copy the embedded database into the empty PostgreSQL database that
                 spring.datasource.url names. If it is interrupted, run it again.
            --data DIR  The data folder. Default: $KEGVER_DATA, or ./kegver-data.

      Example:
        kegver database compare --data /var/lib/kegver
      """;

  private DatabaseCommand() {}

  /** Returns the exit status. */
  public static int run(PrintStream out, PrintStream err, String... arguments) {
    if (arguments.length == 0
        || Arrays.stream(arguments).anyMatch(List.of("-h", "--help")::contains)) {
      out.print(HELP);
      return arguments.length == 0 ? 2 : 0;
    }
    try {
      if (!List.of("compare", "rebuild", "move").contains(arguments[0])) {
        throw new InputException("give compare, rebuild or move first; see kegver database --help");
      }
      Options options = Options.of(Arrays.copyOfRange(arguments, 1, arguments.length));
      options.requireService();
      try (ConfigurableApplicationContext context = open(options)) {
        Maintenance database = context.getBean(Maintenance.class);
        switch (arguments[0]) {
          case "rebuild" -> database.rebuild(out);
          case "move" -> move(options, database, out);
          default -> {
            return database.compare(out) ? 0 : 1;
          }
        }
      }
      return 0;
    } catch (IOException | RuntimeException e) {
      return StartFailures.report(e, err);
    }
  }

  private static void move(Options options, Maintenance target, PrintStream out)
      throws IOException {
    if (!DatabaseMove.isNeeded(target, out)) {
      return;
    }
    // Arguments outweigh the operator's settings, which now name PostgreSQL.
    List<String> embedded =
        List.of(
            "--"
                + URL
                + "="
                + PropertiesLoaderUtils.loadAllProperties("application.properties")
                    .getProperty(URL),
            "--spring.datasource.username=",
            "--spring.datasource.password=");
    Stream<String> others =
        options.settings().stream().filter(setting -> !setting.startsWith("--spring.datasource."));
    try (ConfigurableApplicationContext source =
        open(
            new Options(
                options.data(),
                Optional.empty(),
                Stream.concat(others, embedded.stream()).toList()))) {
      DatabaseMove.copy(source.getBean(Maintenance.class), target, out);
    }
    DatabaseMove.retire(target.folder(), out);
  }

  private static ConfigurableApplicationContext open(Options options) {
    return Serve.open(
        new SpringApplicationBuilder(Maintenance.class).web(WebApplicationType.NONE),
        Clock.systemUTC(),
        options);
  }
}
