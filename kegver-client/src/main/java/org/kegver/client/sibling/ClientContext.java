package org.kegver.client.sibling;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.sibling.io.BoundedReads;

/** What the client needs from the program that uses it. */
public interface ClientContext {
  Clock clock();

  /** An environment variable that is set and not empty. These name the proxy and the cache. */
  Optional<String> variable(String name);

  /** How long one client may pause in all between tries. */
  Duration maxWait();

  /** The password for a new key, if it is to have one. A new key keeps the password of the old. */
  Optional<char[]> newPassword();

  /** The password of a key that is encrypted. */
  char[] existingPassword();

  /** Tells the user of something that is no error. The clause may quote a stranger's text. */
  void note(String clause);

  /** Says what is going on, until the next call. The empty string ends that. */
  void showProgress(String status);

  /** Reads a file that the user has named. Any error names it. */
  default <T> T read(Path file, BoundedReads.Reader<T> reader) {
    return BoundedReads.read(file, reader);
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
