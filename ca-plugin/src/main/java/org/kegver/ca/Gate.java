package org.kegver.ca;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Report;
import org.kegver.ca.internal.records.AuditRecord;
import org.kegver.ca.internal.records.RefusalQuota;
import org.kegver.ca.internal.records.RequestArchive;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.ca.sibling.config.ConfigWatcher;
import org.kegver.ca.sibling.config.GateConfig;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.AppendOnlyLog;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * Allows or refuses enrollments as a configuration file says, and records each decision. It is
 * thread-safe.
 *
 * <p>The gate reloads that file, and the files that it names, when they change. While any is
 * missing or broken, it refuses everything. The CA itself must check whether a key is new.
 */
public final class Gate {
  private static final System.Logger LOG = System.getLogger(Gate.class.getName());

  private final ConfigWatcher watcher;
  private final RefusalQuota quota;
  private final Clock clock;

  private Gate(ConfigWatcher watcher, RefusalQuota quota, Clock clock) {
    this.watcher = watcher;
    this.quota = quota;
    this.clock = clock;
  }

  /** A gate on this file, which is not read until it is needed. */
  public static Gate of(Path configFile) {
    return new Gate(new ConfigWatcher(configFile), new RefusalQuota(), Clock.systemUTC());
  }

  public Gate withClock(Clock source) {
    return new Gate(watcher, quota, source);
  }

  /**
   * Reads the configuration now, for a CA that would rather not start than refuse everything.
   *
   * @throws InputException if it is missing or broken
   */
  public void checkConfiguration() {
    watcher.current();
  }

  /**
   * Decides on a request, from the contents of a file in PEM, DER or base64.
   *
   * @param profile the name of the certificate profile; if null, the mode is enforce
   */
  public Decision decide(@Nullable String profile, byte[] request) {
    return decide(profile, Optional.of(request), Optional.empty());
  }

  /** As {@link #decide(String, byte[])}, and checks that the request is for the key to certify. */
  public Decision decide(@Nullable String profile, byte[] request, PublicKey keyToCertify) {
    return decide(profile, Optional.of(request), Optional.of(SubjectKey.of(keyToCertify)));
  }

  /** Decides on a key that came without a PKCS#10 request, and so without a transcript. */
  public Decision decideWithoutRequest(@Nullable String profile, PublicKey key) {
    return decide(profile, Optional.empty(), Optional.of(SubjectKey.of(key)));
  }

  private Decision decide(
      @Nullable String profile, Optional<byte[]> file, Optional<SubjectKey> keyToCertify) {
    Optional<Request> request = file.flatMap(Request::tryRead);
    Optional<SubjectKey> key = keyToCertify.or(() -> request.map(Request::key));
    long start = System.nanoTime();
    Instant now = clock.instant();
    AuditRecord record =
        new AuditRecord(
            now,
            Optional.ofNullable(profile),
            Optional.empty(),
            () -> Duration.ofNanos(System.nanoTime() - start));
    GateConfig config;
    try {
      config = watcher.current();
    } catch (InputException broken) {
      Ruling refusal = Ruling.notConfigured(broken.getMessage(), key);
      return unrecorded(record, refusal, Optional.empty());
    }
    Mode mode = profile == null ? Mode.ENFORCE : config.mode(profile);
    Optional<Report> report = file.map(config.verifier().at(now)::verify);
    return record(config, record, config.rules().apply(mode, request, key, report));
  }

  /** The request is archived first, so that no record names a request that is not there. */
  private Decision record(GateConfig config, AuditRecord record, Ruling ruling) {
    if (ruling.request().isEmpty()) {
      return log(config, record, ruling, Optional.empty());
    }
    Request request = ruling.request().orElseThrow();
    RequestArchive archive = new RequestArchive(config.archive());
    if (!ruling.isAllowed() && !archive.has(request) && !quota.take(request, record.time())) {
      return log(config, record.leavingOut(request), ruling, Optional.empty());
    }
    try {
      return log(config, record, ruling, Optional.of(archive.store(request)));
    } catch (IOException e) {
      String cause = cannotWrite("archive", e);
      LOG.log(Level.ERROR, () -> "KEGVER: " + cause);
      return log(config, record, ruling.unrecorded(cause), Optional.empty());
    }
  }

  private static Decision log(
      GateConfig config, AuditRecord record, Ruling ruling, Optional<String> archived) {
    String line = record.line(ruling, archived);
    try {
      AppendOnlyLog.append(config.auditLog(), line);
      return new Decision(ruling, line);
    } catch (IOException e) {
      return unrecorded(record, ruling.unrecorded(cannotWrite("audit log", e)), archived);
    }
  }

  private static String cannotWrite(String target, IOException e) {
    // The log and the archive both accept an existing file, so this error is about a folder.
    String cause =
        e instanceof FileAlreadyExistsException
            ? "a file lies where its folder should be"
            : FileErrors.cause(e);
    return "the CA's " + target + " cannot be written: " + Text.printable(cause);
  }

  /** Writes a decision to the CA's own log when it cannot go into the audit log. */
  private static Decision unrecorded(AuditRecord record, Ruling ruling, Optional<String> archived) {
    String line = record.line(ruling, archived);
    LOG.log(Level.ERROR, () -> "KEGVER could not record this decision: " + line);
    return new Decision(ruling, line);
  }
}
