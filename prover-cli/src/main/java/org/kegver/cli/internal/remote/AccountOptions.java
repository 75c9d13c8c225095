package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.ServiceClient;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of an administrator or an officer: which service to call, and with which token. */
public final class AccountOptions {
  @Mixin public CaOptions ca = new CaOptions();

  @Option(names = "--token-file", paramLabel = "FILE", description = "Holds your account's token.")
  @Nullable Path file;

  @Option(
      names = "--token-env",
      paramLabel = "NAME",
      description = "The environment variable that holds it. With neither, you are asked.")
  @Nullable String variable;

  public boolean hasToken() {
    return file != null || variable != null;
  }

  public ServiceClient client(Shell shell) {
    return new ServiceClient(
        ca.context(shell, new PasswordOptions()),
        ca.address(shell),
        BearerSecrets.read(shell, "token", file, variable));
  }
}
