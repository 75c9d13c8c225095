package org.kegver.protocols.internal.transport.tls;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.kegver.sibling.base.Text;

/**
 * A caller whose certificate the server did not know.
 *
 * @param claimedName the name in its certificate, which is anyone's text and proves nothing
 */
public record RefusedCaller(String claimedName, Address from) {
  /** The limit for a server that runs until it is stopped. */
  public static final int MAX_REPORTED = 100;

  /** Reports each unknown caller once, and only up to a limit, so they cannot fill a log. */
  public static Consumer<RefusedCaller> reporter(int limit, Consumer<String> problems) {
    Set<String> reported = ConcurrentHashMap.newKeySet();
    return stranger -> {
      if (reported.size() < limit && reported.add(stranger.toString())) {
        problems.accept("refused " + stranger);
      }
    };
  }

  /** A phrase that is safe to print. It leaves out the port, which changes with each attempt. */
  @Override
  public String toString() {
    return "an unknown certificate in the name of "
        + Text.quote(claimedName)
        + ", from "
        + from.host();
  }
}
