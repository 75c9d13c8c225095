package org.kegver.protocols.internal.sharedkey.run;

import java.util.List;
import org.kegver.sibling.base.Bytes;

/** Adds broadcasts, and exchanges in which each party commits first, to the private rounds. */
public interface Conversation extends Rounds {
  /** Sends everyone the same message. Whoever speaks last may have heard the others. */
  List<Bytes> broadcast(String step, Bytes message);

  /** The same, but every party is bound to its message before it sees another's. */
  List<Bytes> exchange(String step, Bytes message);

  /** Checks that everyone has heard the same in all broadcasts and exchanges so far. */
  void confirm();
}
