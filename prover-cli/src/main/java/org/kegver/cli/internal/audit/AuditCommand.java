package org.kegver.cli.internal.audit;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Policy;
import org.kegver.Verifier;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.verify.CaRecords;
import org.kegver.cli.internal.verify.FileWalk;
import org.kegver.cli.internal.verify.OrderedWorkers;
import org.kegver.cli.internal.verify.PolicyOptions;
import org.kegver.cli.internal.verify.TimeConverter;
import org.kegver.cli.internal.verify.TrapdoorOptions;
import org.kegver.cli.internal.verify.WitnessOptions;
import org.kegver.evidence.sibling.audit.Auditor;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.setup.Witnesses;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kegver audit}. */
@Command(
    name = "audit",
    description = {
      "Audit a period's pack, or list a CA's certificates that lack good evidence.",
      "With --pack, it checks the ledger and compares it with the certificates, and exits with 1 if that fails.",
      "With --archive, each certificate is verified again against its archived request, as of its Receipt's time. Exits with 1 if any is listed."
    },
    footer = {
      "",
      "Examples:",
      "  kegver audit --pack 2026.zip --ledger-key ledger.pem --ca-cert ca.pem \\",
      "      --report 2026.html certificates.pem",
      "  kegver audit --params params.pem --archive archive/ --ca-cert ca.pem \\",
      "      --from 2026-01-01 --to 2026-12-31 --csv certificates.pem"
    })
public final class AuditCommand extends ShellCommand {
  private final AuditCounts tally = new AuditCounts();

  @Mixin PackOptions pack = new PackOptions();
  @Mixin PolicyOptions policy = new PolicyOptions();
  @Mixin WitnessOptions witness = new WitnessOptions();
  @Mixin TrapdoorOptions trapdoors = new TrapdoorOptions();

  @Option(
      names = "--archive",
      paramLabel = "DIR",
      description = "The folder of archived requests. Repeat it for more.")
  List<Path> archives = new ArrayList<>();

  @Option(
      names = "--ca-cert",
      paramLabel = "FILE",
      description =
          "The CAs, one of which must have signed each certificate. None passes without it.")
  @Nullable Path issuerFile;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description = "Only certificates whose validity begins at this date or time, or later.")
  Instant from = Instant.MIN;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      converter = TimeConverter.End.class,
      description = "Only those whose validity begins at this date or time, or earlier.")
  Instant to = Instant.MAX;

  @Option(
      names = "--allow-no-receipt",
      description =
          "For a CA that writes no Receipts: accept a certificate by its key, names and dates.")
  boolean allowNoReceipt;

  @Option(names = "--all", description = "List the certificates with good evidence too.")
  boolean all;

  @Option(names = "--json", description = "Print one JSON object a line.")
  boolean json;

  @Option(names = "--csv", description = "Print CSV that is safe to open in a spreadsheet.")
  boolean csv;

  @Parameters(
      arity = "0..*",
      paramLabel = "EXPORT",
      description =
          "The certificates: PEM, DER, PKCS#7, CSV with a column of base64, or folders of these.")
  List<Path> exports = new ArrayList<>();

  @Override
  public Integer call() {
    if (pack.file != null) {
      return auditPack(pack.file);
    }
    if (archives.isEmpty() || exports.isEmpty()) {
      throw new InputException("give either --pack, or --archive and an EXPORT of certificates");
    }
    if (pack.reportFile != null
        || !pack.checkpoints.isEmpty()
        || !pack.keys.keys(shell).isEmpty()) {
      throw new InputException("--report, --ledger-key and --checkpoints are only for --pack");
    }
    if (json && csv) {
      throw new InputException("give either --json or --csv");
    }
    if (from.isAfter(to)) {
      throw new InputException("--from is later than --to");
    }
    policy.requireParameters();
    Witnesses witnesses = witness.read(shell, policy);
    Verifier verifier =
        policy.verifier(shell, trapdoors.attach(shell, policy.parameters(shell)), witnesses);
    Auditor auditor =
        new Auditor(
            issuerFile == null ? verifier : shell.read(issuerFile, verifier::withIssuers),
            !allowNoReceipt);
    try (ProgressLine progress = shell.progress()) {
      archives.forEach(archive -> index(archive, auditor, progress));
      if (csv) {
        shell.out().print(AuditedCertificate.csvHeader(witnesses.arePinned()));
      }
      OrderedWorkers.<Supplier<AuditedCertificate>, AuditedCertificate>map(
          work ->
              CaRecords.readEach(
                  shell,
                  exports,
                  (file, in) ->
                      CertificateExport.read(in, entry -> submit(file, entry, auditor, work)),
                  (file, problem) ->
                      work.accept(() -> AuditedCertificate.unreadable(file, 1, problem))),
          Supplier::get,
          row -> report(row, witnesses.arePinned(), progress));
    }
    PrintWriter summary = json || csv ? shell.err() : shell.out();
    tally.summary().forEach(summary::println);
    if (witnesses.arePinned()) {
      tally.printWitnesses(summary);
    }
    if (issuerFile == null) {
      summary.println("No certificate's signature was checked, so none can pass; give --ca-cert.");
    }
    return tally.status();
  }

  private int auditPack(Path file) {
    boolean hasPeriod = !from.equals(Instant.MIN) || !to.equals(Instant.MAX);
    if (!archives.isEmpty()
        || hasPeriod
        || all
        || allowNoReceipt
        || csv
        || !policy.policy().equals(Policy.DEFAULT)) {
      throw new InputException(
          "a pack brings its own requests, period and policies, so --archive, --from, --to, --all, --allow-no-receipt, --csv and the policy's options are not for it");
    }
    List<Certificate> cas =
        issuerFile == null ? List.of() : shell.read(issuerFile, Certificate::readAll);
    return pack.run(
        shell,
        file,
        cas,
        trapdoors.attach(shell, policy.parameters(shell)),
        witness.read(shell, policy),
        exports,
        json);
  }

  /** A file that is not a request is reported and skipped, which can only add findings. */
  private void index(Path archive, Auditor auditor, ProgressLine progress) {
    CaRecords.requireArchive(shell, archive);
    List<FileWalk.Entry> entries = FileWalk.expand(shell, List.of(archive));
    progress.show("Reading " + Text.count(entries.size(), "archived request"));
    OrderedWorkers.map(
        entries::forEach,
        entry -> index(entry, auditor),
        problem ->
            problem.ifPresent(
                text -> {
                  progress.clear();
                  shell.error("passed over in the archive: " + text);
                }));
  }

  private Optional<String> index(FileWalk.Entry entry, Auditor auditor) {
    try {
      auditor.add(shell.resolve(entry.path()), Request.read(shell.bytes(entry.readable())));
      return Optional.empty();
    } catch (IOException | FormatException e) {
      return Optional.of(entry.path() + ": " + CaRecords.cause(e));
    }
  }

  private void submit(
      Path file,
      CertificateExport.Entry entry,
      Auditor auditor,
      Consumer<Supplier<AuditedCertificate>> work) {
    if (entry.certificate().isEmpty()) {
      work.accept(() -> AuditedCertificate.unreadable(file, entry.line(), entry.problem()));
      return;
    }
    Certificate certificate = entry.certificate().orElseThrow();
    if (certificate.notBefore().isBefore(from) || certificate.notBefore().isAfter(to)) {
      tally.addOutsidePeriod();
    } else {
      work.accept(
          () ->
              new AuditedCertificate(
                  file, entry.line(), entry.certificate(), auditor.audit(certificate)));
    }
  }

  private void report(AuditedCertificate row, boolean withWitness, ProgressLine progress) {
    tally.add(row);
    if (all || !row.result().isOk()) {
      progress.clear();
      if (csv) {
        shell.out().print(row.csv(withWitness));
      } else if (json) {
        shell.out().println(row.json(withWitness));
      } else {
        row.print(shell.out());
      }
      shell.requireOutputWritten();
    }
    progress.update("Audited " + Text.count(tally.audited(), "certificate"));
  }
}
