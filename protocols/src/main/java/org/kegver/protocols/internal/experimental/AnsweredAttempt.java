package org.kegver.protocols.internal.experimental;

import java.math.BigInteger;
import java.util.List;

/** An attempt, and each server's powers for it. */
record AnsweredAttempt(Attempt attempt, List<List<BigInteger>> powers) {
  boolean passes() {
    return attempt.test().test(powers);
  }
}
