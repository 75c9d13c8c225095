package org.kegver.cli.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists {@code kegver ca-csr} in the help and in completion, as {@link ServeCommand} does. */
@Command(
    name = "ca-csr",
    description = "Write the CSR for the service's intermediate CA, and make its key.",
    footer = {
      "",
      "Example:",
      "  kegver ca-csr --subject 'CN=Example Issuing CA' --out intermediate.csr"
    })
final class CaCsrCommand implements Runnable {
  @Option(names = "--subject", paramLabel = "NAME", description = "The CA's name.")
  @Nullable String subject;

  @Option(names = "--out", paramLabel = "FILE", description = "The new file for the CSR.")
  @Nullable Path out;

  @Option(names = "--key-type", paramLabel = "TYPE", description = "Default: ec-p256.")
  @Nullable KeyType keyType;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder. Default: $KEGVER_DATA, or ./kegver-data.")
  @Nullable Path data;

  @Override
  public void run() {
    throw new InputException("run this by bin/kegver, with ca-csr as the first argument");
  }
}
