package org.kegver.cli.internal.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verifier;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine.Option;

/** The options that say how to verify a request. */
public final class VerifierOptions {
  @Option(
      names = "--params",
      paramLabel = "FILE",
      description = "The CA's parameters. Repeat it for old and new ones.")
  List<Path> parametersFiles = new ArrayList<>();

  @Option(
      names = "--at",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description =
          "Verify as of this time, such as 2026-12-25T12:00:00Z. Default: that of the"
              + " certificate's Receipt, or else now.")
  @Nullable Instant time;

  @Option(names = "--require-ticket", description = "Reject keys that were made offline.")
  boolean requireTicket;

  @Option(
      names = "--max-ticket-days",
      paramLabel = "DAYS",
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

  @Option(
      names = "--cert",
      paramLabel = "FILE",
      description = "Also check that this certificate holds the key, and check its Receipt.")
  @Nullable Path certificateFile;

  @Option(
      names = "--ca-cert",
      paramLabel = "FILE",
      description = "With --cert: check that this CA signed the certificate.")
  @Nullable Path issuerFile;

  public List<Parameters> parameters(Shell shell) {
    return parametersFiles.stream().map(file -> shell.read(file, Parameters::read)).toList();
  }

  /** Whether an option asks for a check that only a certificate request can undergo. */
  public boolean needsRequest() {
    return certificateFile != null || !policy().equals(Policy.DEFAULT);
  }

  /** The time that was given, or else now. */
  public Instant time(Shell shell) {
    return time != null ? time : shell.clock().instant();
  }

  /** What makes a report of a request's file. Every file that the options name is read first. */
  public Function<byte[], Report> verifier(Shell shell, List<Parameters> parameters) {
    Verifier now = Verifier.of(parameters).withPolicy(policy()).withClock(shell.clock());
    Verifier verifier = time == null ? now : now.at(time);
    if (certificateFile == null) {
      if (issuerFile != null) {
        throw new InputException("--ca-cert checks the certificate that --cert names; give both");
      }
      return verifier::verify;
    }
    Verifier auditor =
        issuerFile == null ? verifier : shell.read(issuerFile, verifier::withIssuers);
    byte[] certificate =
        shell.read(
            certificateFile,
            file -> {
              // A trial run finds an unreadable certificate before any request is reported.
              auditor.audit(new byte[0], file);
              return file;
            });
    return request -> auditor.audit(request, certificate);
  }

  private Policy policy() {
    Policy policy =
        Policy.DEFAULT
            .withRequireTicket(requireTicket)
            .withMaxTicketAge(Duration.ofDays(maxTicketDays));
    policy = keyTypes.isEmpty() ? policy : policy.withKeyTypes(Set.copyOf(keyTypes));
    return maxAttempt == null ? policy : policy.withMaxAttempt(maxAttempt);
  }
}
