package org.kegver.cli.internal.enroll;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.client.sibling.FolderState;
import org.kegver.client.sibling.RenewalFailure;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;

/**
 * What {@code kegver status} makes of one folder. The state and the names are both known, or
 * neither.
 */
record FolderHealth(
    Path name, Level level, String reason, Optional<FolderState> state, Optional<Names> names) {
  /** The states of a Nagios plugin, from the best to the worst. */
  enum Level {
    OK(0),
    WARNING(1),
    UNKNOWN(3),
    CRITICAL(2);

    final int exitStatus;

    Level(int exitStatus) {
      this.exitStatus = exitStatus;
    }
  }

  private record Judgement(Level level, String reason) {}

  static FolderHealth of(Shell shell, Path name, @Nullable Duration margin) {
    try {
      FolderState state = FolderState.read(shell.resolve(name), margin);
      Names names = Shell.about(name, () -> Names.of(state.certificate()));
      Judgement found = judge(state, shell.clock().instant());
      return new FolderHealth(
          name, found.level(), found.reason(), Optional.of(state), Optional.of(names));
    } catch (InputException e) {
      return unknown(name, e.getMessage());
    }
  }

  static FolderHealth unknown(Path name, String reason) {
    return new FolderHealth(name, Level.UNKNOWN, reason, Optional.empty(), Optional.empty());
  }

  /** A certificate that has just become due is in order, since the timer has yet to run. */
  private static Judgement judge(FolderState state, Instant now) {
    Instant end = state.certificate().notAfter();
    Duration quarter = Duration.between(state.renewsAt(), end).dividedBy(4);
    Optional<RenewalFailure> failure = state.lastFailure();
    if (failure.filter(last -> last.cause() == RenewalFailure.Cause.REVOKED).isPresent()) {
      return new Judgement(Level.CRITICAL, "the certificate is revoked");
    }
    if (now.isAfter(end)) {
      return new Judgement(Level.CRITICAL, "the certificate has expired");
    }
    if (now.isBefore(state.certificate().notBefore())) {
      return new Judgement(Level.CRITICAL, "the certificate is not valid yet; check the clock");
    }
    if (now.isAfter(end.minus(quarter))) {
      return new Judgement(Level.CRITICAL, "the certificate is about to expire");
    }
    if (failure.filter(last -> last.cause() == RenewalFailure.Cause.LOST).isPresent()) {
      return new Judgement(Level.WARNING, "the service does not know the certificate");
    }
    if (state.reloadOwed()) {
      return new Judgement(Level.WARNING, "the reload has not succeeded yet");
    }
    if (failure.isPresent()) {
      return new Judgement(Level.WARNING, "the last run of `kegver renew` failed");
    }
    return now.isAfter(state.renewsAt().plus(quarter))
        ? new Judgement(Level.WARNING, "the renewal is overdue; does `kegver renew` run?")
        : new Judgement(Level.OK, "the certificate is valid");
  }

  void print(Shell shell) {
    shell.print("Folder:  " + name);
    shell.print("Status:  " + level + ", " + reason);
    names.ifPresent(all -> TextLayout.names(shell.out(), "", all.subject().text(), all.texts()));
    state.ifPresent(
        known -> {
          shell.print("Serial:  " + known.certificate().serialHex());
          shell.print("Expires: " + known.certificate().notAfter());
          shell.print("Renews:  " + known.renewsAt());
          shell.print(
              "Failure: "
                  + known
                      .lastFailure()
                      .map(last -> last.time() + ", " + last.message())
                      .orElse("none"));
        });
  }

  Json json(Instant now) {
    Optional<Certificate> certificate = state.map(FolderState::certificate);
    return new Json()
        .put("folder", name)
        .put("status", level.name().toLowerCase(Locale.ROOT))
        .put("reason", reason)
        .put("subject", names.map(all -> all.subject().text()))
        .put("names", names.map(Names::texts))
        .put("serial", certificate.map(Certificate::serialHex))
        .put("notBefore", certificate.map(Certificate::notBefore))
        .put("notAfter", certificate.map(Certificate::notAfter))
        .put(
            "secondsLeft",
            certificate.map(one -> Duration.between(now, one.notAfter()).toSeconds()))
        .put("renewsAt", state.map(FolderState::renewsAt))
        .put("reloadOwed", state.map(FolderState::reloadOwed))
        .put("lastFailure", state.flatMap(FolderState::lastFailure).map(FolderHealth::json));
  }

  private static Json json(RenewalFailure failure) {
    return new Json()
        .put("time", failure.time())
        .put("cause", failure.cause().code())
        .put("message", failure.message());
  }
}
