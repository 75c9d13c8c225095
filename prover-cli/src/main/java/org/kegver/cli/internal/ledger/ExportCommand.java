package org.kegver.cli.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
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
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.io.OwnerOnly;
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

  /** Writes to a temporary file, and names it only once the export is complete. */
  private long save(ServiceClient client, Path target) throws IOException {
    Path draft = target.resolveSibling(".kegver-" + UUID.randomUUID() + ".tmp");
    OwnerOnly.createFile(draft);
    draft.toFile().deleteOnExit();
    try {
      long rows;
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
          Writer out = new OutputStreamWriter(Channels.newOutputStream(channel), UTF_8)) {
        rows = copy(client, out);
        channel.force(true);
      }
      DurableFiles.publish(draft, target);
      return rows;
    } finally {
      Files.deleteIfExists(draft);
    }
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
