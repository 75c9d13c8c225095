package org.kegver.cli.internal.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Verifier;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.protocol.WitnessPins;
import org.kegver.sibling.setup.Witnesses;
import picocli.CommandLine.Option;

/** The parameters and the policy to verify with. */
public final class PolicyOptions {
  @Option(
      names = "--params",
      paramLabel = "FILE",
      description = "The CA's parameters, or a folder of sets. Repeat it for old and new ones.")
  List<Path> parametersFiles = new ArrayList<>();

  @Option(names = "--require-ticket", description = "Reject keys that were made offline.")
  boolean requireTicket;

  @Option(
      names = "--max-ticket-days",
      paramLabel = "N",
      description = "Reject tickets that are older. Default: ${DEFAULT-VALUE}.")
  int maxTicketDays = (int) Policy.DEFAULT.maxTicketAge().toDays();

  @Option(
      names = "--max-attempt",
      paramLabel = "N",
      description = "Require a ticket that the CA counted as at most this attempt.")
  @Nullable Integer maxAttempt;

  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      description = "Allow only this type of key, such as rsa-3072. Repeat it for more.")
  List<KeyType> keyTypes = new ArrayList<>();

  public List<Parameters> parameters(Shell shell) {
    return parametersFiles.stream()
        .flatMap(given -> ParameterFiles.expand(shell, given).stream())
        .map(file -> shell.read(file, Parameters::read))
        .toList();
  }

  public void requireParameters() {
    if (parametersFiles.isEmpty()) {
      throw new InputException("--params is missing; give the CA's parameters");
    }
  }

  public Verifier verifier(Shell shell, List<Parameters> parameters, Witnesses witnesses) {
    return WitnessPins.attach(Verifier.of(parameters), witnesses)
        .withPolicy(policy())
        .withClock(shell.clock());
  }

  public Policy policy() {
    Policy policy =
        Policy.DEFAULT
            .withRequireTicket(requireTicket)
            .withMaxTicketAge(Duration.ofDays(maxTicketDays));
    policy = keyTypes.isEmpty() ? policy : policy.withKeyTypes(Set.copyOf(keyTypes));
    return maxAttempt == null ? policy : policy.withMaxAttempt(maxAttempt);
  }
}
