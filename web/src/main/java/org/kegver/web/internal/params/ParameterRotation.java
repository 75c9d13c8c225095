package org.kegver.web.internal.params;

import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.kegver.Parameters;
import org.kegver.Ticket;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Makes new parameter sets. */
@Component
public final class ParameterRotation {
  private static final String PARAMETERS = "params.pem";
  private static final String TICKET_KEY = "ticket-key.pem";

  private final ParameterSets sets;
  private final Ledger ledger;
  private final DataFolder folder;
  private final Parameters.Setup setup;
  private final boolean keepTrapdoor;
  private final Semaphore running = new Semaphore(1);

  ParameterRotation(
      ParameterSets sets, Ledger ledger, DataFolder folder, SetupSettings settings, Clock clock) {
    this.keepTrapdoor = settings.keepTrapdoor();
    this.sets = sets;
    this.ledger = ledger;
    this.folder = folder;
    this.setup =
        Parameters.setup(settings.name())
            .groupBits(settings.groupBits())
            .days(settings.days())
            .windowFactor(settings.windowFactor())
            .clock(clock);
  }

  /** Makes a set, which becomes the current one. This takes from seconds to minutes. */
  public Parameters rotate(String actor) {
    if (!running.tryAcquire()) {
      throw new Refusal(
          HttpStatus.CONFLICT, "rotation-running", "New parameters are already being made.");
    }
    try {
      Parameters.Created created = create();
      ledger.run(
          writer ->
              sets.add(writer, actor, created.parameters(), Optional.of(created.ticketKeyPem())));
      return created.parameters();
    } finally {
      running.release();
    }
  }

  /**
   * Gives a new database its first parameter set. It uses the one in the data folder, which it
   * makes first if it is missing.
   */
  public void ensureFirst(String actor, Runnable beforeSearch) {
    if (!sets.all().isEmpty()) {
      return;
    }
    if (!folder.has(PARAMETERS)) {
      beforeSearch.run();
      // Write key and parameters to one file first, so that no crash or race leaves a mixed pair.
      folder.ensure(
          TICKET_KEY,
          () -> {
            Parameters.Created created = create();
            return created.ticketKeyPem() + created.parameters().pem();
          });
      folder.ensure(PARAMETERS, () -> folder.read(TICKET_KEY, Parameters::read).pem());
    }
    Parameters parameters = folder.read(PARAMETERS, Parameters::read);
    String ticketKey =
        folder.read(
            TICKET_KEY,
            file -> {
              Ticket.Issuer.of(parameters, file);
              return Text.decode(file);
            });
    ledger.run(writer -> sets.add(writer, actor, parameters, Optional.of(ticketKey)));
  }

  private Parameters.Created create() {
    Parameters.Created created = setup.run();
    if (keepTrapdoor) {
      folder.ensure(
          ParameterSets.trapdoorFile(created.parameters().fingerprint()), created::trapdoorPem);
    }
    return created;
  }
}
