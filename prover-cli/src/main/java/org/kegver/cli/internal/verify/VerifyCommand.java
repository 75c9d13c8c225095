package org.kegver.cli.internal.verify;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.ca.sibling.Rules;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.protocol.ReportJson;
import org.kegver.sibling.protocol.WitnessPins;
import org.kegver.sibling.setup.Testimony;
import org.kegver.sibling.setup.Witnesses;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kegver verify}. */
@Command(
    name = "verify",
    description = {
      "Verify certificate requests, or evidence archives. Exits with 0 only if every one passes.",
      "A request without a transcript does not pass, and is also checked for a weak key."
    },
    footer = {
      "",
      "Examples:",
      "  kegver verify --params params.pem --require-ticket request.pem",
      "  kegver verify --params old.pem --params new.pem --json requests/",
      "  kegver verify --params params.pem --cert cert.pem --ca-cert ca.pem request.pem",
      "  kegver verify --params params.pem --witness auditor.crt request.pem",
      "  kegver verify --ledger-key ledger.pem evidence-42.zip"
    })
public final class VerifyCommand extends ShellCommand {

  private int done;
  private int rejected;
  private int unreadable;

  @Mixin VerifierOptions options = new VerifierOptions();

  @Option(
      names = "--blocklist",
      paramLabel = "FILE",
      description = "Refuse the keys whose hashes are in this file or folder. Repeat it for more.")
  List<Path> blocklists = new ArrayList<>();

  @Option(
      names = "--receipt-out",
      paramLabel = "FILE",
      description =
          "If the one request passes, write its Receipt and names for OpenSSL's -extfile. It needs a ticket.")
  @Nullable Path receiptFile;

  @Option(
      names = "--allow-offline",
      description =
          "Let --receipt-out pass a key that was made offline, and so may be predictable.")
  boolean allowOffline;

  @Option(names = "--json", description = "Print one JSON object a line.")
  boolean json;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Requests, evidence archives, or folders of them; - is standard input.")
  List<Path> files = new ArrayList<>();

  @Override
  public Integer call() {
    files.forEach(file -> CaRecords.refuseUnpackedEvidence(shell, file));
    var parameters = options.parameters(shell);
    Witnesses witnesses = options.witnesses(shell);
    Function<byte[], Report> verifier = options.verifier(shell, parameters, witnesses, policy());
    Function<byte[], Findings> evidence = options.evidence(shell, parameters, witnesses);
    Rules rules = Rules.withBlocklists(blocklists.stream().map(shell::resolve).toList());
    List<FileWalk.Entry> entries = FileWalk.expand(shell, files);
    PrintWriter out =
        receiptFile == null ? shell.out() : prepareReceipt(receiptFile, entries.size());
    try (ProgressLine progress = shell.progress()) {
      OrderedWorkers.map(
          entries::forEach,
          entry -> verify(verifier, evidence, rules, entry),
          printing -> {
            progress.clear();
            done++;
            printing.accept(out);
            shell.requireOutputWritten();
            progress.show("Verified " + done + " of " + entries.size());
          });
    }
    if (done > 1 && !json) {
      shell
          .err()
          .println(
              "%s: %s ok, %s rejected, %s unreadable"
                  .formatted(
                      Text.count(done, "file"),
                      done - rejected - unreadable,
                      rejected,
                      unreadable));
    }
    return unreadable > 0 ? Exit.BAD_INPUT : rejected > 0 ? Exit.REJECTED : Exit.OK;
  }

  /** A Receipt leads to a certificate, so it needs a ticket, as the gate and the service do. */
  private Policy policy() {
    Policy given = options.policy.policy();
    if (allowOffline && given.requireTicket()) {
      throw new InputException("give either --allow-offline or --require-ticket");
    }
    return receiptFile == null || allowOffline ? given : given.withRequireTicket(true);
  }

  /** The file must be new, so that no old one is signed by mistake. Returns where messages go. */
  private PrintWriter prepareReceipt(Path file, int requests) {
    if (requests != 1) {
      throw new InputException("--receipt-out is for one request, and " + requests + " were given");
    }
    Output output = Output.open(shell, file);
    Output.requireNew(output);
    return Output.messages(shell, output);
  }

  /** Runs on a worker thread, and returns an action that prints the result in file order. */
  private Consumer<PrintWriter> verify(
      Function<byte[], Report> verifier,
      Function<byte[], Findings> evidence,
      Rules rules,
      FileWalk.Entry entry) {

    try {
      byte[] file = shell.bytes(entry.readable());
      if (EvidenceArchive.isZip(file)) {
        if (receiptFile != null || !blocklists.isEmpty()) {
          throw new InputException("--receipt-out and --blocklist are not for an evidence archive");
        }
        Findings findings = evidence.apply(file);
        return out -> print(out, entry.path(), findings);
      }
      Optional<String> advice = CaRecords.advice(file);
      if (advice.isPresent()) {
        return out -> printUnreadable(out, entry.path(), advice.orElseThrow());
      }
      options.policy.requireParameters();
      options.refusePinsOfArchives();
      Ruling ruling = rules.apply(Mode.ENFORCE, file, verifier.apply(file));
      return out -> print(out, entry.path(), ruling);
    } catch (IOException e) {
      return out -> printUnreadable(out, entry.path(), FileErrors.cause(e));
    } catch (InputException e) {
      // An option does not suit this file. Throw later, so that earlier files are still reported.
      return out -> {
        throw e;
      };
    }
  }

  private void printUnreadable(PrintWriter out, Path file, String cause) {
    unreadable++;
    shell.error(file + ": cannot be read: " + cause);
    if (json) {
      out.println(
          new Json()
              .put("file", file)
              .put("verdict", Verdict.MALFORMED_REQUEST.code())
              .put("reason", "The file cannot be read: " + cause + ". Check its path."));
    }
  }

  private void print(PrintWriter out, Path file, Findings findings) {
    rejected += EvidenceView.isGood(findings) ? 0 : 1;
    if (json) {
      out.println(new Json().put("file", file).putAll(EvidenceView.json(findings)));
    } else {
      out.println(Text.printable(file.toString()) + ": " + EvidenceView.headline(findings));
      EvidenceView.print(out, findings);
    }
  }

  private void print(PrintWriter out, Path file, Ruling ruling) {
    if (receiptFile != null && ruling.receipt().isPresent()) {
      Output.open(shell, receiptFile)
          .write(
              OpenSslExtensions.write(
                  ruling.request().orElseThrow(), ruling.receipt().orElseThrow()));
    }
    rejected += ruling.isAllowed() ? 0 : 1;
    Report report = ruling.report().orElseThrow();

    if (json) {
      out.println(
          new Json()
              .put("file", file)
              .putAll(ReportJson.whole(report))
              .putAll(WitnessPins.json(report))
              .put("decision", ruling.code())
              .put("findings", ruling.findings().stream().map(Finding::json).toList())
              .put("certificateSignatureChecked", report.isOk() && options.issuerFile != null));
      return;
    }
    out.println(
        Text.printable(file.toString())
            + ": "
            + TextLayout.verdict(report)
            + (ruling.code() == Code.BLOCKED_KEY ? ", REFUSED as " + ruling.code() : ""));
    TextLayout.paragraph(out, "  ", report.reason());
    if (report.verdict() == Verdict.TICKET_REQUIRED && !options.policy.requireTicket) {
      TextLayout.paragraph(
          out, "  ", "To give such a key a Receipt all the same, add --allow-offline.");
    }
    for (Finding finding : ruling.findings()) {
      TextLayout.paragraph(out, finding.advisory() ? "  Note: " : "  Weak: ", finding.toString());
    }
    if (report.isOk()) {
      TextLayout.names(out, "  ", report.subject().orElseThrow(), report.names());
    }
    if (options.certificateFile != null && report.isOk()) {
      TextLayout.list(out, "Proved, as of " + report.verifiedAt(), report.proved());
      TextLayout.list(out, "Not proved", report.notProved());
    } else if (report.witness().isPresent()) {
      TextLayout.list(out, "Not proved about the joint setup", Testimony.ASSUMPTIONS);
    }
  }
}
