package org.kegver.cli.internal.key;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.remote.RequesterOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.verify.ParameterFiles;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.KeyChoices;
import org.kegver.client.sibling.ServiceAddress;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.sibling.io.StateFile;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.protocol.ProtocolFields;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver request}. */
@Command(
    name = "request",
    description = {
      "Make a key, and a certificate request that proves how it was made.",
      "--params alone gives the offline mode, which shows that the key is well formed and made for this CA"
          + " and these names. Only a ticket also protects against a bad random generator: --ca"
          + " fetches one from a service, and `kegver ticket` gets one by files."
    },
    footer = {
      "",
      "Examples:",
      "  kegver request --ca https://ca.example.org --code-file code.txt \\",
      "      --key-out key.pem --out request.pem",
      "  kegver request --ca https://ca.example.org --code-file code.txt \\",
      "      --key-out key.pem --out request.pem --plain-out plain.csr",
      "  kegver request --params params.pem --subject CN=www.example.org \\",
      "      --san www.example.org --key-out key.pem --out request.pem",
      "  kegver request --params params.pem --state key.state --ticket ticket.pem \\",
      "      --key-out key.pem --out request.pem"
    })
public final class RequestCommand extends ShellCommand {

  @Option(
      names = "--params",
      paramLabel = "FILE",
      description =
          "The CA's parameters. Of a folder, the ticket's or the newest valid set is used.")
  @Nullable Path parametersFile;

  @Mixin CaOptions ca = new CaOptions();

  @Mixin RequesterOptions credentials = new RequesterOptions();

  @Mixin KeyOptions options = new KeyOptions();

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Finish the key that `kegver ticket ask` began. The file is then erased.")
  @Nullable Path stateFile;

  @Option(names = "--ticket", paramLabel = "FILE", description = "The CA's ticket for that state.")
  @Nullable Path ticketFile;

  @Option(
      names = "--key-out",
      required = true,
      paramLabel = "FILE",
      description = "The new private key, as PKCS#8.")
  Path keyFile;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The new request.")
  Path requestFile;

  @Option(
      names = "--plain-out",
      paramLabel = "FILE",
      description =
          "With --ca: have the service verify and record the key, and then write an ordinary CSR for any CA. If the key and the request exist, this finishes with them.")
  @Nullable Path plainFile;

  @Mixin PasswordOptions passwords = new PasswordOptions();

  @Override
  public Integer call() {
    ClientContext context = ca.context(shell, passwords);
    if (ca.isGiven() || credentials.isGiven()) {
      proveOnline(context);
    } else if (plainFile != null) {
      throw new InputException("--plain-out needs --ca, since the service verifies the key first");
    } else if (parametersFile == null) {
      throw new InputException(
          "give the CA's parameters by --params FILE, or its service by --ca URL");
    } else if (stateFile != null && ticketFile != null) {
      finish(context, parametersFile, stateFile, ticketFile);
    } else if (stateFile == null && ticketFile == null) {
      proveOffline(context, parametersFile);
    } else {
      throw new InputException(
          "--state and --ticket go together: a share that asked for a ticket is finished only with it");
    }
    return Exit.OK;
  }

  private void proveOnline(ClientContext context) {
    ServiceAddress service = ca.address(shell);
    if (parametersFile != null || stateFile != null || ticketFile != null) {
      throw new InputException(
          "--ca fetches the parameters and the ticket, so leave out --params, --state and --ticket;"
              + " --fingerprint pins the parameters");
    }
    KeyFiles files =
        new KeyFiles(shell, Output.secret(shell, keyFile), Output.secret(shell, requestFile));
    if (plainFile != null) {
      AnyCaRequest request = new AnyCaRequest(context, files, Output.open(shell, plainFile));
      request.checkFiles();
      request.run(
          new ServiceClient(context, service, credentials.credential(shell, context)),
          options.choices());
      return;
    }
    Output.requireNew(files.key(), files.request());
    ServiceClient client =
        new ServiceClient(context, service, credentials.credential(shell, context));
    Optional<char[]> password = context.newPassword();
    Prover.Result result = client.makeKey(options.choices());
    files.write(result, password);
    files.summarise(result);
  }

  private void proveOffline(ClientContext context, Path parametersPath) {
    KeyFiles files =
        new KeyFiles(shell, Output.secret(shell, keyFile), Output.open(shell, requestFile));
    Output.requireNew(files.key(), files.request());
    Prover prover =
        options.choices().prover(context, ParameterFiles.current(shell, parametersPath));
    Optional<char[]> password = context.newPassword();
    Prover.Result result =
        context.during(
            KeyChoices.MAKING_THE_KEY, () -> Shell.about(parametersPath, prover::proveOffline));
    files.write(result, password);
    files.summarise(result);
  }

  private void finish(ClientContext context, Path parametersPath, Path statePath, Path ticketPath) {
    TicketAskCommand.requireStateFile(statePath);
    // The request holds the ticket, which is confidential.
    KeyFiles files =
        new KeyFiles(shell, Output.secret(shell, keyFile), Output.secret(shell, requestFile));
    Output.requireWritable(files.key(), files.request());
    Ticket ticket = shell.read(ticketPath, Ticket::read);
    try (StateFile state = open(statePath)) {
      if (!state.wasBegun()) {
        Output.requireNew(files.key(), files.request());
      }
      Path set =
          ParameterFiles.choose(shell, parametersPath, "is the ticket's", ticket::isSignedFor);
      Prover prover = options.choices().prover(context, set);
      Optional<char[]> password =
          state.isEncrypted() ? Optional.of(context.existingPassword()) : context.newPassword();
      Prover.Pending pending = Shell.about(statePath, () -> state.resume(prover, password));
      requireSameChoices(prover, pending.ticketRequest());
      Prover.Result result =
          context.during(
              KeyChoices.MAKING_THE_KEY,
              () -> Shell.about(ticketPath, () -> pending.finish(ticket)));
      files.write(result, password);
      state.erase();
      files.summarise(result);
    } catch (IOException e) {
      throw Shell.failure(statePath, "cannot be used", e);
    } catch (UncheckedIOException e) {
      throw Shell.failure(statePath, "cannot record its ticket", new IOException(e.getMessage()));
    }
  }

  private StateFile open(Path statePath) throws IOException {
    try {
      return StateFile.open(shell.resolve(statePath));
    } catch (NoSuchFileException e) {
      throw new InputException(
          statePath + ": no such file; a state is erased once its key and request are written");
    } catch (InputException e) {
      throw e.in(statePath.toString());
    }
  }

  /** The options may repeat what `ticket ask` was given, but cannot change it. */
  private void requireSameChoices(Prover prover, Ticket.Request saved) {
    if (options.keyType == null && options.subject == null && options.names.isEmpty()) {
      return;
    }
    Ticket.Request given = prover.commit().ticketRequest();
    Names wanted = ProtocolFields.names(given);
    Names fixed = ProtocolFields.names(saved);
    if ((options.keyType != null && given.keyType() != saved.keyType())
        || (options.subject != null && !wanted.subject().isSameAs(fixed.subject()))
        || (!options.names.isEmpty() && !wanted.altNames().equals(fixed.altNames()))) {
      throw new InputException(
          "the key type, subject and names were fixed by `kegver ticket ask`, and these differ;"
              + " leave them out, or begin again");
    }
  }
}
