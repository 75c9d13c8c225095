package org.kegver.cli.internal.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.evidence.sibling.pack.AuditPeriod;
import org.kegver.evidence.sibling.pack.PackFile;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "pack",
    description = {
      "Save all that the audit of a period needs, for `kegver audit --pack`.",
      "It holds the period's requests and tickets, so the file is for its owner alone."
    },
    footer = {
      "",
      "Example:",
      "  kegver ledger pack --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --token-file token.txt --from 2026-01-01 --to 2026-12-31 --out 2026.zip"
    })
final class PackCommand extends ShellCommand {
  @Mixin AccountOptions account = new AccountOptions();

  @Option(
      names = "--from",
      required = true,
      paramLabel = "DAY",
      description = "The first day, in UTC.")
  String from;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "DAY",
      description = "The last day, in UTC.")
  String to;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "A new zip file.")
  Path file;

  @Override
  public Integer call() {
    AuditPeriod period = FormatException.asInput(() -> AuditPeriod.parse(from, to));
    Output output = Output.secret(shell, file);
    if (output.isStream()) {
      throw new InputException("a pack is a zip file; give --out a file's name");
    }
    Output.requireNew(output);
    ServiceClient client = account.client(shell);
    try {
      long rows = DraftFile.save(shell.resolve(file), draft -> download(client, period, draft));
      shell
          .out()
          .println(
              "Wrote "
                  + Text.count(rows, "row")
                  + " of "
                  + period
                  + " to "
                  + output
                  + ". Audit them with `kegver audit --pack`.");
    } catch (IOException e) {
      throw Shell.failure(file, "cannot be written", e);
    }
    return Exit.OK;
  }

  private long download(ServiceClient client, AuditPeriod period, Path draft) throws IOException {
    try (InputStream in = client.pack(period.from(), period.to());
        OutputStream out = Files.newOutputStream(draft);
        ProgressLine progress = shell.progress()) {
      progress.show("Reading the pack");
      in.transferTo(out);
    }
    try (PackFile pack = PackFile.open(draft)) {
      return pack.rows();
    } catch (FormatException e) {
      throw client.address().failure("sent a pack that cannot be used: " + e.getMessage());
    }
  }
}
