package org.kegver.client.sibling;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.CheckedParameters;

/** What the client needs from the program that uses it. */
public interface ClientContext {
  Clock clock();

  /** An environment variable, if set and not empty. Variables name the proxy and the cache. */
  Optional<String> variable(String name);

  /** The total time that one client may wait between retries. */
  Duration maxWait();

  /** The password for a new key, if it is to have one. A new key keeps the password of the old. */
  Optional<char[]> newPassword();

  /** The password of a key that is encrypted. */
  char[] existingPassword();

  /** Shows the user a notice that is not an error. It may contain untrusted text. */
  void note(String clause);

  /** Shows a progress status until the next call. The empty string clears it. */
  void showProgress(String status);

  /** Reads a file that the user has named. Any error names it. */
  default <T> T read(Path file, BoundedReads.Reader<T> reader) {
    return BoundedReads.read(file, reader);
  }

  /** As {@link Prover#of}, with a cache on the disk for the slow check of the parameters. */
  default Prover checkedProver(Parameters parameters) {
    return new CheckedParameters(this::variable)
        .prover(parameters, () -> showProgress("Checking the CA's parameters, once"));
  }

  /** Shows the status for as long as the work takes. */
  default <T> T during(String status, Supplier<T> work) {
    showProgress(status);
    try {
      return work.get();
    } finally {
      showProgress("");
    }
  }
}
