package org.kegver.cli.internal.verify;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verifier;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.Witnesses;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how to verify a request. */
public final class VerifierOptions {
  @Mixin PolicyOptions policy = new PolicyOptions();

  @Mixin WitnessOptions witness = new WitnessOptions();

  @Mixin TrapdoorOptions trapdoors = new TrapdoorOptions();

  @Option(
      names = "--at",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description =
          "Verify as of this time, such as 2026-12-25T12:00:00Z. Default: that of the"
              + " certificate's Receipt, or else now.")
  @Nullable Instant time;

  @Option(
      names = "--cert",
      paramLabel = "FILE",
      description =
          "Also check this certificate's key, names and Receipt. It passes only with --ca-cert.")
  @Nullable Path certificateFile;

  @Option(
      names = "--ca-cert",
      paramLabel = "FILE",
      description =
          "Check that this CA signed the certificate of --cert, or of an evidence archive.")
  @Nullable Path issuerFile;

  @Mixin LedgerKeyOptions ledger = new LedgerKeyOptions();

  public List<Parameters> parameters(Shell shell) {
    return trapdoors.attach(shell, policy.parameters(shell));
  }

  /** As {@link WitnessOptions#read}. */
  public Witnesses witnesses(Shell shell, Path... files) {
    return witness.read(shell, policy, files);
  }

  public void requireParameters() {
    policy.requireParameters();
  }

  /** Whether an option asks for a check that only a certificate request can undergo. */
  public boolean needsRequest() {
    return certificateFile != null || !policy.policy().equals(Policy.DEFAULT);
  }

  /** A check that was asked for must not be left out for want of parameters. */
  public void requireParametersForChecks() {
    if (needsRequest()) {
      policy.requireParameters();
    }
  }

  /** The time that was given, or else now. */
  public Instant time(Shell shell) {
    return time != null ? time : shell.clock().instant();
  }

  /** Builds the function that verifies a request file. It first reads the options' files. */
  public Function<byte[], Report> verifier(
      Shell shell, List<Parameters> parameters, Witnesses witnesses) {
    return verifier(shell, parameters, witnesses, policy.policy());
  }

  Function<byte[], Report> verifier(
      Shell shell, List<Parameters> parameters, Witnesses witnesses, Policy rules) {
    Verifier now = policy.verifier(shell, parameters, witnesses).withPolicy(rules);
    Verifier verifier = time == null ? now : now.at(time);
    if (certificateFile == null) {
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

  /** Refuses options that would go unchecked because the file is not an evidence archive. */
  public void refusePinsOfArchives() {
    if (issuerFile != null && certificateFile == null) {
      throw new InputException("--ca-cert checks the certificate that --cert names; give both");
    }
    if (!ledger.files.isEmpty()) {
      throw new InputException("--ledger-key is only for an evidence archive");
    }
  }

  /** Builds the function that checks an evidence archive. It first reads the options' files. */
  public Function<byte[], Findings> evidence(
      Shell shell, List<Parameters> parameters, Witnesses witnesses) {
    EvidenceArchive.Pins pins =
        new EvidenceArchive.Pins(
            ledger.keys(shell),
            parameters,
            issuerFile == null || certificateFile != null
                ? List.of()
                : shell.read(issuerFile, Certificate::readAll),
            Optional.of(policy.policy()).filter(given -> !given.equals(Policy.DEFAULT)),
            witnesses);
    return archive -> {
      if (time != null || certificateFile != null) {
        throw new InputException(
            "an evidence archive brings its own time and certificate, so --at and --cert are not for it");
      }
      return EvidenceArchive.check(archive, pins);
    };
  }
}
