package org.kegver.web.internal.params;

import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.kegver.Parameters;
import org.kegver.Ticket;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/**
 * Makes new parameter sets. The next set is made half a lifetime before the current one expires,
 * but is valid only from shortly before that. So it is public long before anyone must know it. Once
 * joint parameters are installed, it makes a set only for an administrator who gives a reason.
 */
@Component
public final class ParameterRotation {
  static final String PARAMETERS = "params.pem";
  static final String TICKET_KEY = "ticket-key.pem";
  static final String ACTOR = "(rotation)";

  /**
   * Two sets overlap for this part of a lifetime, which is 14 days by default. So the next set is
   * valid by anyone's clock when it becomes current.
   */
  private static final int OVERLAP_DIVISOR = 52;

  private static final Logger LOG = LoggerFactory.getLogger(ParameterRotation.class);

  private final RunningRotations searches;
  private final ParameterSets sets;
  private final ParameterCopies copies;
  private final Ledger ledger;
  private final DataFolder folder;
  private final SetupSettings settings;
  private final Clock clock;
  private final Semaphore running = new Semaphore(1);

  ParameterRotation(
      ParameterSets sets,
      ParameterCopies copies,
      Ledger ledger,
      DataFolder folder,
      SetupSettings settings,
      Clock clock,
      RunningRotations searches) {
    this.searches = searches;
    this.sets = sets;
    this.copies = copies;
    this.ledger = ledger;
    this.folder = folder;
    this.settings = settings;
    this.clock = clock;
    // A wrong setting must fail the start, and not a rotation a year later.
    setup(settings);
  }

  /**
   * Makes the next set if it is due. Several instances may search at once, but only the first to
   * get the ledger's lock adds its set.
   */
  public void rotateIfDue(SecureRandom random) {
    Optional<Duration> delay = settings.autoRotate() ? delayOfNext() : Optional.empty();
    if (delay.isEmpty() || ledger.obstacle().isPresent() || !running.tryAcquire()) {
      return;
    }
    try {
      Parameters.Created created =
          searches.run(
              searches.begin(ACTOR),
              setup(settings).random(random).clock(Clock.offset(clock, delay.orElseThrow()))::run);
      if (ledger.write(writer -> addIfStillDue(writer, created))) {
        copies.writeMissing();
        LOG.atWarn()
            .addKeyValue("fingerprint", created.parameters().fingerprint())
            .addKeyValue("validFrom", created.parameters().notBefore())
            .log("published the next parameters; give them to your plugins and auditors");
      }
    } finally {
      running.release();
    }
  }

  /** Makes a set, which becomes the current one. This takes from seconds to minutes. */
  public Parameters rotate(String actor) {
    return rotate(actor, Optional.empty());
  }

  /** With a reason, this also ends the use of joint parameters. */
  public Parameters rotate(String actor, Optional<String> reason) {
    Optional<String> needed = neededReason(reason);
    return finish(actor, begin(actor), needed);
  }

  /** As {@link #rotate}, but returns at once. {@link RunningRotations} tells how it goes. */
  public void start(String actor, Optional<String> reason) {
    Optional<String> needed = neededReason(reason);
    if (searches.latest().filter(RunningRotations.Search::running).isPresent()) {
      throw alreadyRunning();
    }
    String id = begin(actor);
    Thread search = new Thread(() -> finish(actor, id, needed), "rotation");
    search.setDaemon(true);
    search.setUncaughtExceptionHandler(
        (thread, e) ->
            LOG.atError()
                .addKeyValue(
                    "error", e instanceof Refusal ? e.getMessage() : e.getClass().getName())
                .log("the rotation failed"));
    search.start();
  }

  /** A reason that was not needed is dropped, or it would end a joint set installed meanwhile. */
  private Optional<String> neededReason(Optional<String> reason) {
    sets.requireMayMakeAlone(reason);
    return reason.filter(given -> sets.succession().isJointOnly());
  }

  private String begin(String actor) {
    if (!running.tryAcquire()) {
      throw alreadyRunning();
    }
    try {
      return searches.begin(actor);
    } catch (RuntimeException e) {
      running.release();
      throw e;
    }
  }

  private Parameters finish(String actor, String id, Optional<String> reason) {
    try {
      return searches.run(
          id,
          () -> {
            Parameters.Created created = create();
            ledger.run(
                writer ->
                    sets.addSelfMade(
                        writer, actor, created.parameters(), created.ticketKeyPem(), reason));
            copies.writeMissing();
            return created.parameters();
          });
    } finally {
      running.release();
    }
  }

  private static Refusal alreadyRunning() {
    return new Refusal(
        HttpStatus.CONFLICT, "rotation-running", "New parameters are already being made.");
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
    ledger.run(writer -> sets.addSelfMade(writer, actor, parameters, ticketKey, Optional.empty()));
  }

  /** How long from now the next set should begin, if one must be made. */
  private Optional<Duration> delayOfNext() {
    List<ParameterSets.Stored> all = sets.all();
    if (new Succession(all).isJointOnly()) {
      return Optional.empty();
    }
    Optional<ParameterSets.Stored> current = sets.currentOf(all);
    if (current.isEmpty()) {
      return Optional.of(Duration.ZERO);
    }
    Duration life = Duration.ofDays(settings.days());
    Duration left =
        Duration.between(clock.instant(), current.orElseThrow().parameters().notAfter());
    if (left.compareTo(life.dividedBy(2)) > 0 || hasSuccessor(current.orElseThrow(), all)) {
      return Optional.empty();
    }
    // A service that is late still gives notice, for half of the time that is left.
    Duration overlap = Collections.min(List.of(life.dividedBy(OVERLAP_DIVISOR), left.dividedBy(2)));
    return Optional.of(left.minus(overlap));
  }

  private static boolean hasSuccessor(ParameterSets.Stored set, List<ParameterSets.Stored> all) {
    Instant after = set.parameters().notAfter().plusSeconds(1);
    return all.stream().anyMatch(next -> next.seq() > set.seq() && next.givesTicketsAt(after));
  }

  private boolean addIfStillDue(Ledger.Writer writer, Parameters.Created created) {
    if (delayOfNext().isEmpty()) {
      return false;
    }
    keepTrapdoor(created);
    sets.addSelfMade(writer, ACTOR, created.parameters(), created.ticketKeyPem(), Optional.empty());
    return true;
  }

  private Parameters.Created create() {
    Parameters.Created created = setup(settings).clock(clock).run();
    keepTrapdoor(created);
    return created;
  }

  private void keepTrapdoor(Parameters.Created created) {
    if (settings.keepTrapdoor()) {
      folder.ensure(
          ParameterSets.trapdoorFile(created.parameters().fingerprint()), created::trapdoorPem);
    }
  }

  private static Parameters.Setup setup(SetupSettings settings) {
    return Parameters.setup(settings.name())
        .groupBits(settings.groupBits())
        .days(settings.days())
        .windowFactor(settings.windowFactor());
  }
}
