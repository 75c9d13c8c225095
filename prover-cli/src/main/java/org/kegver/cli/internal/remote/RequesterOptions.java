package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.Credential;
import picocli.CommandLine.Option;

/** The options by which a requester authenticates: a code, a JWT or a client certificate. */
public final class RequesterOptions {
  @Option(names = "--code-file", paramLabel = "FILE", description = "Holds your enrollment code.")
  @Nullable Path file;

  @Option(
      names = "--code-env",
      paramLabel = "NAME",
      description = "The environment variable that holds it. With neither, you are asked.")
  @Nullable String variable;

  @Option(
      names = "--jwt-file",
      paramLabel = "FILE",
      description = "Holds a workload's JWT, in place of a code.")
  @Nullable Path jwtFile;

  @Option(
      names = "--client-cert",
      paramLabel = "FILE",
      description = "A certificate and its chain, in place of a code.")
  @Nullable Path certificate;

  @Option(names = "--client-key", paramLabel = "FILE", description = "That certificate's key.")
  @Nullable Path key;

  public boolean isGiven() {
    return jwtFile != null || hasCodeOrCertificate();
  }

  private boolean hasCodeOrCertificate() {
    return file != null || variable != null || certificate != null || key != null;
  }

  /** The password is asked for only if the client's key is encrypted. */
  public Credential credential(Shell shell, ClientContext context) {
    if (jwtFile != null) {
      if (hasCodeOrCertificate()) {
        throw new InputException("give only one of a JWT, a code and a client certificate");
      }
      return BearerSecrets.jwt(shell, jwtFile);
    }
    if (certificate == null && key == null) {
      return BearerSecrets.read(shell, "code", file, variable);
    }
    if (certificate == null || key == null) {
      throw new InputException("--client-cert and --client-key go together");
    }
    if (file != null || variable != null) {
      throw new InputException("give either a code or a client certificate, not both");
    }
    return Credential.read(context, certificate, key);
  }
}
