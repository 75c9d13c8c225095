package org.kegver.cli.internal.ledger;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.kegver.InputException;
import org.kegver.cli.internal.audit.CertificateExport;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.remote.RequesterOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code kegver hand-back}. */
@Command(
    name = "hand-back",
    description = {
      "Return another CA's certificates to the service that verified their keys.",
      "A requester returns its own, even with a code that is used up. An administrator gives a token, and may return the CA's whole export. The same again adds nothing. Exits with 1 if one fits no key."
    },
    footer = {
      "",
      "Example:",
      "  kegver hand-back --ca https://ca.example.org --code-file code.txt cert.pem"
    })
public final class HandBackCommand extends ShellCommand {
  @Mixin AccountOptions account = new AccountOptions();
  @Mixin RequesterOptions requester = new RequesterOptions();
  @Mixin PasswordOptions.Stored password = new PasswordOptions.Stored();

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Certificates, as `kegver audit` takes them. Those of CAs are passed over.")
  List<Path> files = new ArrayList<>();

  private boolean foundAny;

  @Override
  public Integer call() {
    BiFunction<Json, Integer, List<ServiceClient.ImportResult>> sender = sender();
    try (ProgressLine progress = shell.progress()) {
      ImportBatches batches = new ImportBatches(shell, sender, progress, "certificates");
      batches.send(
          files, (file, in) -> CertificateExport.read(in, entry -> add(file, entry, batches)));
      progress.clear();
      if (!foundAny && batches.status() == Exit.OK) {
        throw new InputException("these files hold no certificate other than those of CAs");
      }
      shell.print(batches.summary());
      return batches.status();
    }
  }

  private BiFunction<Json, Integer, List<ServiceClient.ImportResult>> sender() {
    if (account.hasToken() && requester.isGiven()) {
      throw new InputException("give either an administrator's token or a requester's credential");
    }
    if (account.hasToken()) {
      return account.client(shell)::importBatch;
    }
    ClientContext context = account.ca.context(shell, password.source);
    return new ServiceClient(
            context, account.ca.address(shell), requester.credential(shell, context))
        ::handBack;
  }

  private void add(Path file, CertificateExport.Entry entry, ImportBatches batches) {
    if (!entry
        .certificate()
        .flatMap(found -> FormatException.orEmpty(found.extensions()::isCa))
        .orElse(false)) {
      foundAny = true;
      batches.add(file, entry);
    }
  }
}
