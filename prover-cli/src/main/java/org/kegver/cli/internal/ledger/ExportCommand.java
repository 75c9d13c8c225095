package org.kegver.cli.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.FileErrors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = {
      "Save a service's ledger, for `kegver ledger verify`.",
      "It holds every request and ticket, so the file is for its owner alone."
    },
    footer = {
      "",
      "Example:",
      "  kegver ledger export --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --token-file token.txt --out ledger.jsonl"
    })
final class ExportCommand extends ShellCommand {

  @Mixin AccountOptions account = new AccountOptions();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "A new file; - is standard output.")
  Path file;

  @Override
  public Integer call() {
    Output output = Output.secret(shell, file);
    Output.requireNew(output);
    ServiceClient client = account.client(shell);
    try {
      long rows = output.isStream() ? copy(client, shell.out()) : save(client, shell.resolve(file));
      Output.messages(shell, output)
          .println(
              "Wrote "
                  + Text.count(rows, "row")
                  + " to "
                  + output
                  + ". Check them with `kegver ledger verify`.");
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
    return Exit.OK;
  }

  private long save(ServiceClient client, Path target) throws IOException {
    return DraftFile.save(
        target,
        draft -> {
          try (Writer out = new OutputStreamWriter(Files.newOutputStream(draft), UTF_8)) {
            return copy(client, out);
          }
        });
  }

  private long copy(ServiceClient client, Writer out) throws IOException {
    try (InputStream in = client.ledger();
        ProgressLine progress = shell.progress()) {
      LongConsumer afterLine =
          lines -> {
            shell.requireOutputWritten();
            progress.update("Read " + Text.count(lines, "line"));
          };
      return LedgerCheck.copy(in, out, afterLine)
          .orElseThrow(() -> client.address().failure("sent a ledger with no end marker"));
    } catch (FormatException e) {
      throw client.address().failure("sent a line that is too long");
    }
  }
}
