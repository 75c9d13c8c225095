package org.kegver.protocols.internal.sharedkey.run;

import java.util.List;
import org.kegver.sibling.base.Bytes;

/** Moves a protocol's messages. In each round, every party sends one to every other. */
public interface Rounds {
  /**
   * Both lists are by party, and this party's own entry comes back as it is.
   *
   * @param step what the round is for, in a few words
   */
  List<Bytes> round(String step, List<Bytes> outgoing);
}
