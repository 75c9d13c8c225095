package org.kegver.cli.internal.key;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine.Option;

/** The options that say which key to make, and for whom. */
final class KeyOptions {
  @Option(
      names = "--params",
      required = true,
      paramLabel = "FILE",
      description = "The CA's parameters.")
  Path parametersFile;

  @Option(
      names = "--fingerprint",
      paramLabel = "SHA256",
      description = "Stop unless the parameters have this fingerprint.")
  @Nullable String fingerprint;

  @Option(
      names = "--subject",
      paramLabel = "DN",
      description = "The subject, as CN=a,O=b or as /O=b/CN=a.")
  @Nullable String subject;

  @Option(
      names = "--san",
      paramLabel = "NAME",
      description = "A DNS name, IP address, e-mail address or URI. Repeat it for more.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      completionCandidates = KeyTypes.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: rsa-2048.")
  @Nullable KeyType keyType;

  /** A prover for these options, once the parameters have passed every check. */
  Prover prover(Shell shell) {
    Parameters parameters = shell.read(parametersFile, file -> pinned(Parameters.read(file)));
    Prover prover =
        Shell.about(parametersFile, () -> new CheckedParameters(shell).prover(parameters))
            .withClock(shell.clock())
            .withNames(names.toArray(String[]::new));
    prover = subject == null ? prover : prover.withSubject(subject);
    return keyType == null ? prover : prover.withKeyType(keyType);
  }

  private Parameters pinned(Parameters parameters) {
    if (fingerprint == null) {
      return parameters;
    }
    String expected = fingerprint.toLowerCase(Locale.ROOT).replaceAll("^sha-?256[:=]|[:\\s]", "");
    if (!expected.matches("[0-9a-f]{64}")) {
      throw new InputException("--fingerprint takes all 64 hexadecimal digits");
    }
    if (!expected.equals(parameters.fingerprint())) {
      throw new InputException(
          "these are not the parameters that you expect: their fingerprint is "
              + parameters.fingerprint());
    }
    return parameters;
  }

  static final class KeyTypes implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(KeyType.values()).map(KeyType::code).iterator();
    }
  }
}
