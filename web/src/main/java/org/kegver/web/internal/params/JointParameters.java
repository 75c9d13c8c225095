package org.kegver.web.internal.params;

import static org.kegver.sibling.base.FormatException.require;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets.Stored;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.stereotype.Component;

/** Installs the result of a joint setup, and asks for the next one in time. */
@Component
public final class JointParameters {
  private static final Logger LOG = LoggerFactory.getLogger(JointParameters.class);

  /**
   * An installed set.
   *
   * @param added false if it was installed already
   * @param currentFrom empty if it becomes current only when another set is distrusted
   */
  public record Installed(
      String fingerprint, boolean added, boolean current, Optional<Instant> currentFrom) {}

  private final ParameterSets sets;
  private final ParameterCopies copies;
  private final Ledger ledger;
  private final StorageKey storageKey;
  private final DataFolder folder;
  private final Clock clock;

  JointParameters(
      ParameterSets sets,
      ParameterCopies copies,
      Ledger ledger,
      StorageKey storageKey,
      DataFolder folder,
      Clock clock,
      MeterRegistry metrics) {
    this.sets = sets;
    this.copies = copies;
    this.ledger = ledger;
    this.storageKey = storageKey;
    this.folder = folder;
    this.clock = clock;
    Gauge.builder(
            "kegver.parameters.ceremony.due.timestamp.seconds",
            () ->
                sets.succession()
                    .deadline(clock.instant())
                    .map(deadline -> (double) deadline.askFrom().getEpochSecond())
                    .orElse(Double.NaN))
        .register(metrics);
  }

  /** Takes the parameters, their ticket key and both statements, in one file or several. */
  public Installed install(String actor, List<byte[]> contents) {
    try {
      List<UserFile> files = new ArrayList<>();
      for (byte[] content : contents) {
        files.add(UserFile.read(content));
      }
      return install(actor, JointSet.read(files));
    } catch (FormatException e) {
      boolean mayBeMixed = contents.size() == 1 && isTextBeyondAscii(contents.get(0));
      throw refusal(
          e.getMessage()
              + (mayBeMixed
                  ? "; files in UTF-16 or with a byte order mark cannot be joined into one body, so give their folder to `kegver install-params`"
                  : ""));
    }
  }

  private static boolean isTextBeyondAscii(byte[] content) {
    return !UserFile.isDer(Bytes.of(content))
        && IntStream.range(0, content.length).anyMatch(i -> content[i] <= 0);
  }

  /** Gives a new database the set in the data folder, if statements lie beside it. */
  public void installFirst(String actor) {
    if (statementFiles().isEmpty()) {
      return;
    }
    if (!sets.all().isEmpty()) {
      if (sets.all().stream().noneMatch(Stored::hasStatements)) {
        LOG.warn(
            "setup statements in the data folder count only at the first start, so the service still uses self-made parameters; run kegver install-params");
      }
      return;
    }
    List<UserFile> files =
        Stream.concat(
                Stream.of(ParameterRotation.PARAMETERS, ParameterRotation.TICKET_KEY),
                statementFiles().stream())
            .map(name -> folder.read(name, UserFile::read))
            .toList();
    try {
      install(actor, JointSet.read(files));
    } catch (FormatException e) {
      throw new InputException(
          "the joint parameters in " + folder.path() + " cannot be used: " + e.getMessage());
    }
  }

  /**
   * Repeats an installation that a restore has lost, unless an administrator has since gone back to
   * self-made parameters. An expired set is repeated too, since it keeps those away.
   *
   * @param sealedKey the annex of the lost row
   * @return whether a row was added
   */
  public boolean repeat(
      Ledger.Writer writer,
      String actor,
      LedgerRow.ParameterSet lost,
      Instant recordedAt,
      String sealedKey) {
    Succession succession = sets.succession();
    if (sets.find(lost.fingerprint()).filter(succession::isInstalled).isPresent()
        || sets.all().stream()
            .anyMatch(
                set ->
                    set.madeAloneBecause().isPresent() && set.recordedAt().isAfter(recordedAt))) {
      return false;
    }
    writer.append(
        new LedgerRow.ParameterSet(
            actor, lost.fingerprint(), false, lost.pem(), lost.statements(), Optional.empty()),
        sealedKey);
    return true;
  }

  /** Logs a warning once the next joint setup is due, and an error once it is urgent. */
  public void logIfCeremonyDue() {
    Instant now = clock.instant();
    sets.succession()
        .deadline(now)
        .filter(deadline -> !now.isBefore(deadline.askFrom()))
        .ifPresent(
            deadline ->
                LOG.atLevel(now.isBefore(deadline.urgentFrom()) ? Level.WARN : Level.ERROR)
                    .log(
                        "run the next joint setup and install its result; the service makes no parameters alone, so {}",
                        deadline.end().isAfter(now)
                            ? "enrollment stops at " + deadline.end()
                            : "enrollment has stopped"));
  }

  private Installed install(String actor, JointSet given) throws FormatException {
    Parameters parameters = given.parameters();
    String fingerprint = parameters.fingerprint();
    require(
        !clock.instant().isAfter(parameters.notAfter()),
        "the parameters expired at " + parameters.notAfter());
    require(
        !folder.has(ParameterSets.trapdoorFile(fingerprint)),
        "the data folder holds a trapdoor for these parameters, which a joint setup never gives");
    boolean added = ledger.write(writer -> add(writer, actor, given));
    copies.writeMissing();
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Stored set = sets.find(fingerprint).orElseThrow();
    Optional<Instant> from = sets.succession().currentFrom(set, now);
    if (added) {
      LOG.atInfo()
          .addKeyValue("fingerprint", fingerprint)
          .addKeyValue("currentFrom", from.map(Instant::toString).orElse("not planned"))
          .log("installed joint parameters; the service makes no more parameters alone");
    }
    return new Installed(fingerprint, added, from.equals(Optional.of(now)), from);
  }

  private boolean add(Ledger.Writer writer, String actor, JointSet given) {
    String fingerprint = given.parameters().fingerprint();
    Optional<Stored> known = sets.find(fingerprint);
    if (known.flatMap(Stored::distrustedFrom).isPresent()) {
      throw refusal("these parameters are distrusted");
    }
    if (known
        .filter(Stored::hasStatements)
        .filter(
            set ->
                !set.statements().stream()
                    .map(SetupStatement::encoded)
                    .toList()
                    .equals(given.statements()))
        .isPresent()) {
      throw refusal("the ledger has other statements for these parameters");
    }
    if (known.filter(sets.succession()::isInstalled).isPresent()) {
      return false;
    }
    writer.append(given.row(actor), storageKey.seal(given.ticketKeyPem(), fingerprint));
    return true;
  }

  private List<String> statementFiles() {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.path(), "*statement*.pem")) {
      List<String> names = new ArrayList<>();
      files.forEach(file -> names.add(String.valueOf(file.getFileName())));
      return names;
    } catch (IOException e) {
      throw FileErrors.cannotRead(folder.path(), e);
    }
  }

  private static Refusal refusal(String clause) {
    return Refusal.badInput("Nothing was installed: " + clause + ".");
  }
}
