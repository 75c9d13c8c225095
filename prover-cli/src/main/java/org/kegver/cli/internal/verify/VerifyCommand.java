package org.kegver.cli.internal.verify;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.kegver.InputException;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Layout;
import org.kegver.cli.internal.shell.Progress;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.internal.Json;
import org.kegver.internal.Text;
import org.kegver.internal.io.FileErrors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kegver verify}. */
@Command(
    name = "verify",
    description = "Verify certificate requests. Exits with 0 only if every one is ok.",
    footer = {
      "",
      "Examples:",
      "  kegver verify --params params.pem --require-ticket request.pem",
      "  kegver verify --params old.pem --params new.pem --json requests/",
      "  kegver verify --params params.pem --cert cert.pem --ca-cert ca.pem request.pem"
    })
public final class VerifyCommand implements Callable<Integer> {
  private sealed interface Outcome permits Verified, Unreadable {}

  private record Verified(Path file, Report report) implements Outcome {}

  private record Unreadable(Path file, String cause) implements Outcome {}

  private final Shell shell;
  private int done;
  private int rejected;
  private int unreadable;

  @Mixin VerifierOptions options = new VerifierOptions();

  @Option(names = "--json", description = "Print one JSON object a line.")
  boolean json;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Requests, or folders of them; - is standard input.")
  List<Path> files = new ArrayList<>();

  public VerifyCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    if (options.parametersFiles.isEmpty()) {
      throw new InputException("--params is missing; give the CA's parameters");
    }
    Function<byte[], Report> verifier = options.verifier(shell, options.parameters(shell));
    List<FileWalk.Entry> entries = FileWalk.expand(shell, files);
    try (Progress progress = shell.progress()) {
      InOrder.map(
          entries.iterator(),
          entry -> verify(verifier, entry),
          outcome -> {
            progress.clear();
            print(outcome);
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

  private Outcome verify(Function<byte[], Report> verifier, FileWalk.Entry entry) {
    if (entry.problem().isPresent()) {
      return new Unreadable(entry.path(), entry.problem().orElseThrow());
    }
    try {
      return new Verified(entry.path(), verifier.apply(shell.bytes(entry.path())));
    } catch (IOException e) {
      return new Unreadable(entry.path(), FileErrors.cause(e));
    }
  }

  private void print(Outcome outcome) {
    done++;
    if (outcome instanceof Verified verified) {
      rejected += verified.report().isOk() ? 0 : 1;
      print(verified.file(), verified.report());
    } else if (outcome instanceof Unreadable missing) {
      unreadable++;
      shell.error(missing.file() + ": cannot be read: " + missing.cause());
      if (json) {
        shell
            .out()
            .println(
                new Json()
                    .put("file", missing.file())
                    .put("verdict", Verdict.MALFORMED_REQUEST.code())
                    .put(
                        "reason",
                        "The file cannot be read: " + missing.cause() + ". Check its path."));
      }
    }
  }

  private void print(Path file, Report report) {
    boolean audit = options.certificateFile != null;
    if (json) {
      Json line = new Json().put("file", file).putAll(ReportView.json(report));
      if (audit) {
        line.put("certificateSignatureChecked", report.isOk() && options.issuerFile != null);
      }
      shell.out().println(line);
      return;
    }
    shell.out().println(Text.printable(file.toString()) + ": " + ReportView.headline(report));
    Layout.paragraph(shell.out(), "  ", report.reason());
    if (report.isOk()) {
      Layout.names(shell.out(), "  ", report.subject().orElseThrow(), report.names());
    }
    if (audit && report.isOk()) {
      ReportView.printList(shell.out(), "Proved, as of " + report.verifiedAt(), report.proved());
      ReportView.printList(shell.out(), "Not proved", report.notProved());
    }
  }
}
