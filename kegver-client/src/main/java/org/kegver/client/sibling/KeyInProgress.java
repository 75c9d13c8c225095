package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.StateFile;
import org.kegver.sibling.pkix.PrivateKeys;

/**
 * Makes key.pem and request.pem in a folder, and resumes where a killed run left off.
 *
 * <p>A share is saved only after its ticket, and no ticket is ever requested for a saved share. So
 * even a copy of the folder cannot combine one share with two different seeds.
 */
record KeyInProgress(ClientContext context, Path folder) {
  static final String KEY = "key.pem";
  static final String REQUEST = "request.pem";

  private static final String PARAMETERS = "params.pem";
  private static final String TICKET = "ticket.pem";
  private static final String STATE = "state.pem";

  /** Whether a run got as far as a share with a ticket. */
  static boolean isBegun(Path folder) {
    return Stream.of(STATE, KEY, REQUEST).map(folder::resolve).anyMatch(Files::exists);
  }

  /** Returns once both files are durable. A request that is there is never made again. */
  void complete(HttpsCaller client, KeyChoices choices) throws IOException {
    if (has(STATE) && !has(REQUEST)) {
      finish(KeyChoices.NONE.prover(context, file(PARAMETERS)));
    }
    if (!has(REQUEST)) {
      if (has(KEY)) {
        throw new InputException(
            "the key that was begun can get no request; remove the link "
                + folder
                + " to begin again");
      }
      Optional<char[]> secret = context.newPassword();
      TicketedShare ticketed = TicketedShare.fetch(client, choices);
      begin(ticketed, secret);
      Optional<InputException> failure = finish(ticketed.checked());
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
    create(PARAMETERS, ticketed.parameters().pem());
    create(TICKET, ticketed.ticket().pem());
    create(STATE, ticketed.share().save(password.orElse(null)));
  }

  /**
   * Writes the key and request. If the share cannot give a key, as when its parameters have
   * expired, this erases the share and returns the reason.
   */
  private Optional<InputException> finish(Prover prover) throws IOException {
    Ticket ticket = BoundedReads.read(file(TICKET), Ticket::read);
    try (StateFile state = StateFile.open(file(STATE))) {
      Optional<char[]> password =
          state.isEncrypted() ? Optional.of(context.existingPassword()) : context.newPassword();
      Prover.Pending share;
      try {
        share = state.resume(prover, password);
      } catch (InputException e) {
        throw e.in(file(STATE).toString());
      }
      Prover.Result result;
      try {
        result = context.during(KeyChoices.MAKING_THE_KEY, () -> share.finish(ticket));
      } catch (InputException noKey) {
        state.erase();
        return Optional.of(noKey);
      }
      // The key comes first, since a request without it is worthless.
      if (!has(KEY)) {
        create(KEY, password.map(result::privateKeyPem).orElseGet(result::privateKeyPem));
      } else if (!PrivateKeys.holds(
          BoundedReads.read(file(KEY)), result.keyPair().getPrivate(), password)) {
        throw new InputException(file(KEY) + " already exists, and is never overwritten; move it");
      }
      create(REQUEST, result.requestPem());
      return Optional.empty();
    }
  }

  private void create(String name, String text) throws IOException {
    DurableFiles.create(file(name), text.getBytes(UTF_8), DurableFiles.Access.OWNER);
  }

  private Path file(String name) {
    return folder.resolve(name);
  }

  private boolean has(String name) {
    return Files.exists(file(name));
  }
}
