package org.kegver.cli.internal.audit;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.verify.CaRecords;
import org.kegver.cli.internal.verify.LedgerKeyOptions;
import org.kegver.cli.internal.verify.OrderedWorkers;
import org.kegver.evidence.sibling.pack.AuditOutcome;
import org.kegver.evidence.sibling.pack.PackAudit;
import org.kegver.evidence.sibling.pack.PackFile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.Witnesses;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code kegver audit --pack}, and its run. */
final class PackOptions {
  private static final int MAX_PRINTED = 100;

  @Option(
      names = "--pack",
      paramLabel = "FILE",
      description = "A period's pack from `kegver ledger pack`, in place of --archive.")
  @Nullable Path file;

  @Mixin LedgerKeyOptions keys = new LedgerKeyOptions();

  @Option(
      names = "--checkpoints",
      paramLabel = "FILE",
      description = "With --pack, checkpoints that were kept elsewhere. Repeat it for more.")
  List<Path> checkpoints = new ArrayList<>();

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "With --pack, a new HTML page that holds nothing confidential.")
  @Nullable Path reportFile;

  int run(
      Shell shell,
      Path packFile,
      List<Certificate> cas,
      List<Parameters> published,
      Witnesses witnesses,
      List<Path> exports,
      boolean json) {
    List<Bytes> ledgerKeys = keys.keys(shell);
    if (ledgerKeys.isEmpty() || cas.isEmpty()) {
      throw new InputException(
          "--pack needs --ledger-key and --ca-cert; get both from the CA, and not from the pack");
    }
    Optional<Output> report = Optional.ofNullable(reportFile).map(name -> Output.open(shell, name));
    report.ifPresent(Output::requireNew);
    AuditOutcome outcome;
    try (PackFile pack = PackFile.open(shell.resolve(packFile));
        ProgressLine progress = shell.progress()) {
      PackAudit audit = new PackAudit(pack, ledgerKeys, cas);
      audit.pin(witnesses);
      checkpoints.forEach(kept -> CaRecords.readCheckpoints(shell, kept, audit::keep));
      follow(audit, packFile, progress);
      progress.clear();
      compare(shell, audit, exports);
      outcome = audit.finish(published);
    } catch (IOException e) {
      throw FileErrors.cannotRead(packFile, e);
    } catch (FormatException e) {
      throw new InputException(packFile + ": the pack cannot be used: " + e.getMessage());
    }
    report.ifPresent(page -> page.write(outcome.html()));
    PrintWriter out = report.map(page -> Output.messages(shell, page)).orElseGet(shell::out);
    if (json) {
      out.println(outcome.json());
    } else {
      print(outcome, out);
    }
    return outcome.passed() ? Exit.OK : Exit.REJECTED;
  }

  private static void follow(PackAudit audit, Path packFile, ProgressLine progress) {
    AtomicLong checks = new AtomicLong();
    OrderedWorkers.<Supplier<Runnable>, Runnable>map(
        work -> {
          try {
            audit.follow(work);
          } catch (IOException e) {
            throw FileErrors.cannotRead(packFile, e);
          }
        },
        Supplier::get,
        result -> {
          result.run();
          progress.update("Made " + Text.count(checks.incrementAndGet(), "check"));
        });
  }

  /** A file's name and its problem go to the terminal only, and so stay out of the report. */
  private static void compare(Shell shell, PackAudit audit, List<Path> exports) {
    BiConsumer<Path, CertificateExport.Entry> each =
        (export, entry) ->
            entry
                .certificate()
                .ifPresentOrElse(
                    audit::compare,
                    () -> {
                      shell.error(export + ", line " + entry.line() + ": " + entry.problem());
                      audit.unreadable(entry.line());
                    });
    CaRecords.readEach(
        shell,
        exports,
        (export, in) -> CertificateExport.read(in, entry -> each.accept(export, entry)),
        (export, problem) ->
            each.accept(export, new CertificateExport.Entry(1, Optional.empty(), problem)));
  }

  private static void print(AuditOutcome outcome, PrintWriter out) {
    out.println(outcome.conclusion());
    List<AuditOutcome.Item> items = outcome.exceptions();
    for (AuditOutcome.Item item : items.subList(0, Math.min(items.size(), MAX_PRINTED))) {
      out.println((item.fails() ? "failure: " : "exception: ") + item.kind());
      TextLayout.paragraph(out, "  ", Text.printable(item.reason()));
    }
    if (items.size() > MAX_PRINTED) {
      out.println(
          "Not shown: "
              + (items.size() - MAX_PRINTED + outcome.unlisted())
              + " more; see --report or --json.");
    }
    TextLayout.list(out, "Parameters and their witnesses", outcome.setups());
    TextLayout.list(out, "Taken on trust", outcome.onTrust());
    TextLayout.list(out, "Not proved", outcome.notProved());
  }
}
