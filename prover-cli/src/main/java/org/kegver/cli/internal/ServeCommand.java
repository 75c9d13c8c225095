package org.kegver.cli.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Lists {@code kegver serve} in the help and in completion. The launcher runs the command itself
 * from the service's own jars, so that no other command links them.
 */
@Command(
    name = "serve",
    description = "Run the enrollment service and the compliance officer's pages.",
    footer = {
      "",
      "`kegver serve --help` says how to give settings.",
      "",
      "Example:",
      "  kegver serve --data /var/lib/kegver"
    })
final class ServeCommand implements Runnable {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder. Default: $KEGVER_DATA, or ./kegver-data.")
  @Nullable Path data;

  @Option(names = "--port", paramLabel = "N", description = "Default: 8443. With 0, any free port.")
  int port;

  @Option(
      names = "--reset-password",
      paramLabel = "ACCOUNT",
      description = "Put a new password for this account into the data folder, and exit.")
  @Nullable String account;

  @Override
  public void run() {
    throw new InputException("start the service by bin/kegver, with serve as the first argument");
  }
}
