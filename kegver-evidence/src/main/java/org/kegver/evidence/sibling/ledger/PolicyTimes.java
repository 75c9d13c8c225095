package org.kegver.evidence.sibling.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.kegver.evidence.sibling.ledger.LedgerRow.PolicyVersion;

/** When each of the service's policies was last in use, by the number of its row. */
final class PolicyTimes {
  /** A ticket names no policy, and instances that restart in turn have two policies for a while. */
  private static final Duration OVERLAP = Duration.ofDays(1);

  private final Map<Long, Instant> lastUsed = new HashMap<>();
  private long newest;

  void begin(long seq, Instant time) {
    use(newest, time);
    newest = seq;
    lastUsed.put(seq, time);
  }

  void use(long seq, Instant time) {
    lastUsed.replace(seq, time);
  }

  boolean has(long seq) {
    return lastUsed.containsKey(seq);
  }

  long newest() {
    return newest;
  }

  /** The highest limit among the policies that may be in force. */
  int maxAttempt(Map<Long, PolicyVersion> policies, Instant time) {
    int most = 0;
    for (Map.Entry<Long, PolicyVersion> policy : policies.entrySet()) {
      Instant used = lastUsed.getOrDefault(policy.getKey(), Instant.MIN);
      if (policy.getKey() == newest || used.isAfter(time.minus(OVERLAP))) {
        most = Math.max(most, policy.getValue().maxAttempt().orElse(Integer.MAX_VALUE));
      }
    }
    return most;
  }
}
