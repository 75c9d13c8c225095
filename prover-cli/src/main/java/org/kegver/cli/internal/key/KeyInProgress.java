package org.kegver.cli.internal.key;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.cli.internal.remote.Client;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;

/**
 * Makes key.pem and request.pem in a folder, from wherever a killed run left off.
 *
 * <p>A share reaches the disk only after its ticket, and no ticket is ever asked for a saved share.
 * So not even a copy of the folder can bring one share to two seeds.
 */
public record KeyInProgress(Shell shell, Path folder) {
  public static final String KEY = "key.pem";
  public static final String REQUEST = "request.pem";

  private static final String PARAMETERS = "params.pem";
  private static final String TICKET = "ticket.pem";
  private static final String STATE = "state.pem";

  /** Whether a run got as far as a share with a ticket. */
  public static boolean isBegun(Path folder) {
    return Stream.of(STATE, KEY, REQUEST).map(folder::resolve).anyMatch(Files::exists);
  }

  /** Returns once both files are durable. A request that is there is never made again. */
  public void complete(Client client, KeyOptions options, KeyPassword password) throws IOException {
    if (has(STATE) && !has(REQUEST)) {
      finish(password);
    }
    if (!has(REQUEST)) {
      if (has(KEY)) {
        throw new InputException(
            "the key that was begun can get no request; remove the link "
                + folder
                + " to begin again");
      }
      Optional<char[]> secret = password.forNewFile();
      begin(TicketedShare.fetch(shell, client, options), secret);
      Optional<InputException> failure = finish(password);
      if (failure.isPresent()) {
        throw failure.orElseThrow();
      }
    }
    if (has(STATE)) {
      try (StateFile state = StateFile.open(file(STATE))) {
        state.erase();
      }
    }
    Files.deleteIfExists(file(TICKET));
  }

  private void begin(TicketedShare ticketed, Optional<char[]> password) throws IOException {
    Files.deleteIfExists(file(PARAMETERS));
    Files.deleteIfExists(file(TICKET));
    output(PARAMETERS).write(ticketed.parameters().pem());
    output(TICKET).write(ticketed.ticket().pem());
    output(STATE).write(ticketed.share().save(password.orElse(null)));
  }

  /** Says why if the share can give no key, as when its parameters have expired, and erases it. */
  private Optional<InputException> finish(KeyPassword password) throws IOException {
    Prover prover = new KeyOptions().prover(shell, folder.resolve(PARAMETERS));
    Ticket ticket = shell.read(folder.resolve(TICKET), Ticket::read);
    try (StateFile state = StateFile.open(file(STATE))) {
      Optional<char[]> secret =
          state.state().encrypted()
              ? Optional.of(password.forExistingFile())
              : password.forNewFile();
      Prover.Pending share =
          Shell.about(
              folder.resolve(STATE),
              () -> prover.resume(state.content(), secret.orElse(null), state));
      Prover.Result result;
      try (ProgressLine progress = shell.progress()) {
        progress.show(RequestCommand.WORKING);
        result = share.finish(ticket);
      } catch (InputException noKey) {
        state.erase();
        return Optional.of(noKey);
      }
      new KeyFiles(shell, output(KEY), output(REQUEST)).complete(result, secret);
      return Optional.empty();
    }
  }

  private Output output(String name) {
    return Output.secret(shell, folder.resolve(name));
  }

  private Path file(String name) {
    return shell.resolve(folder.resolve(name));
  }

  private boolean has(String name) {
    return Files.exists(file(name));
  }
}
