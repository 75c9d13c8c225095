package org.kegver.web.internal.start;

import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.H2Files;
import org.kegver.web.internal.upkeep.Upkeep;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs {@code kegver serve}: starts the service, or resets a password. */
public final class Serve {
  private static final String HELP =
      """
      Usage: kegver serve [--data DIR] [--port N] [--SETTING=VALUE]...
      Run the enrollment service and the compliance officer's pages.
      The first start makes parameters, a TLS certificate, a development CA and an
      administrator's credentials, and listens on loopback only.
            --data DIR    The data folder. Default: $KEGVER_DATA, or ./kegver-data.
            --port N      Default: 8443. With 0, any free port.
            --reset-password ACCOUNT
                          Put a new password for this account into the data folder,
                          and exit. With the embedded database, stop the service first.
        -h, --help        Show this help message and exit.

      Settings follow Spring Boot's conventions: give them as arguments, as variables,
      or in application.properties in the data folder. They are listed in
      docs/reference/settings.md.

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
      Options options = Options.of(arguments);
      if (options.account().isPresent()) {
        resetPassword(options, out);
        return OptionalInt.of(0);
      }
      ConfigurableApplicationContext context = start(Clock.systemUTC(), options);
      context.getBean(Upkeep.class).begin();
      context.getBean(ReadyMessage.class).print(out);
      return OptionalInt.empty();
    } catch (RuntimeException e) {
      return OptionalInt.of(StartFailures.report(e, err));
    }
  }

  /** Starts a service, which runs until the context is closed. Its upkeep is left to the caller. */
  public static ConfigurableApplicationContext start(Clock clock, String... arguments) {
    return start(clock, Options.of(arguments));
  }

  private static void resetPassword(Options options, PrintStream out) {
    options.requireService();
    // Tomcat opens no port for -1.
    try (ConfigurableApplicationContext context = start(Clock.systemUTC(), options.withPort(-1))) {
      Path file = context.getBean(PasswordReset.class).reset(options.account().orElseThrow());
      out.println("The new password is in " + Text.shellWord(file.toString()) + ".");
      out.println("Sign in with it, choose another, and delete the file.");
    }
  }

  private static ConfigurableApplicationContext start(Clock clock, Options options) {
    return open(new SpringApplicationBuilder(ServiceConfiguration.class), clock, options);
  }

  /** Runs an application on the data folder and its settings. */
  static ConfigurableApplicationContext open(
      SpringApplicationBuilder application, Clock clock, Options options) {
    Path path = options.data();
    DataFolder folder = DataFolder.open(path);
    List<String> settings = new ArrayList<>(options.settings());
    // Pass it as an argument, or KEGVER_DATA would beat --data and part the ledger from its keys.
    settings.add("--" + Options.DATA + "=" + path);
    // Read settings from the data folder, as the working directory's may be another program's. The
    // file is also named itself, since Spring reads it as Latin-1 when found in a folder. The path
    // is encoded, since Spring takes it for a URL and would stop at a bare # or %.
    String place = "optional:" + path.toFile().toURI();
    String locations =
        "classpath:/," + place + "," + place + "application.properties[encoding=utf-8]";
    return application
        .main(ServiceConfiguration.class)
        .properties(Map.of("spring.config.location", locations))
        .initializers(
            context -> {
              H2Files.recover(context.getEnvironment().getProperty("spring.datasource.url", ""));
              context.getBeanFactory().registerSingleton("dataFolder", folder);
              context.getBeanFactory().registerSingleton("clock", clock);
            })
        .run(settings.toArray(String[]::new));
  }
}
