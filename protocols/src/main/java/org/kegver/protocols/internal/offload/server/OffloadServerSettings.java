package org.kegver.protocols.internal.offload.server;

import org.kegver.InputException;
import org.kegver.protocols.internal.offload.CallLimits;

/**
 * A server's size and limits.
 *
 * @param queue how many items may wait, of all clients together
 * @param rate how much work one client may ask for in a second, in private operations of RSA-2048
 */
public record OffloadServerSettings(int workers, int queue, int rate, int maxBits) {
  public static final int DEFAULT_QUEUE = 4096;
  public static final int DEFAULT_RATE = 100_000;

  private static final int MAX_WORKERS = 1024;
  private static final int MAX_QUEUE = 1 << 20;
  private static final int MAX_RATE = 10_000_000;
  private static final int MIN_BITS = 2048;

  public OffloadServerSettings {
    within("--threads", workers, 1, MAX_WORKERS);
    // One client may fill only half of the queue, and must be able to send a whole array.
    within("--queue", queue, 2 * CallLimits.MAX_LENGTH, MAX_QUEUE);
    within("--rate", rate, 1, MAX_RATE);
    within("--max-bits", maxBits, MIN_BITS, CallLimits.MAX_BITS);
  }

  /** Settings for a server whose only client is its own process, so the rate is the maximum. */
  public static OffloadServerSettings withWorkers(int workers) {
    return new OffloadServerSettings(workers, DEFAULT_QUEUE, MAX_RATE, CallLimits.MAX_BITS);
  }

  private static void within(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new InputException(option + " takes " + least + " to " + most + ", not " + value);
    }
  }
}
