package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.Credential;
import picocli.CommandLine.Option;

/** Where an administrator's or an officer's token comes from. With neither, the user is asked. */
public final class TokenOptions {
  @Option(names = "--token-file", paramLabel = "FILE", description = "Holds your account's token.")
  @Nullable Path file;

  @Option(
      names = "--token-env",
      paramLabel = "NAME",
      description = "The environment variable that holds it. With neither, you are asked.")
  @Nullable String variable;

  public boolean isGiven() {
    return file != null || variable != null;
  }

  public Credential credential(Shell shell) {
    return BearerSecrets.read(shell, "token", file, variable);
  }
}
