package org.kegver.client;

import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.client.sibling.ClientContext;

/** The client inside an application, where it prints nothing and keeps no cache on the disk. */
final class LibraryContext implements ClientContext {
  private record Checked(String fingerprint, Prover prover) {}

  /** The check of parameters is slow, and all certificates of a JVM mostly share one set. */
  private static volatile @Nullable Checked lastChecked;

  private final Map<String, String> variables;
  private final Duration maxWait;
  private final char @Nullable [] password;

  LibraryContext(Map<String, String> variables, Duration maxWait, char @Nullable [] password) {
    this.variables = variables;
    this.maxWait = maxWait;
    this.password = password;
  }

  @Override
  public Prover checkedProver(Parameters parameters) {
    return check(parameters);
  }

  private static Prover check(Parameters parameters) {
    Checked checked = lastChecked;
    if (checked == null || !checked.fingerprint().equals(parameters.fingerprint())) {
      checked = new Checked(parameters.fingerprint(), Prover.of(parameters));
      lastChecked = checked;
    }
    return checked.prover();
  }

  @Override
  public Clock clock() {
    return Clock.systemUTC();
  }

  @Override
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  @Override
  public Duration maxWait() {
    return maxWait;
  }

  @Override
  public Optional<char[]> newPassword() {
    return Optional.ofNullable(password).map(char[]::clone);
  }

  @Override
  public char[] existingPassword() {
    return newPassword()
        .orElseThrow(() -> new InputException("the key is encrypted; give its password(...)"));
  }

  @Override
  public void note(String clause) {}

  @Override
  public void showProgress(String status) {}
}
