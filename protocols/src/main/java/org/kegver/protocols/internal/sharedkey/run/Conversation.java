package org.kegver.protocols.internal.sharedkey.run;

import java.util.List;
import org.kegver.sibling.base.Bytes;

/** Adds broadcasts, and exchanges in which each party commits first, to the private rounds. */
public interface Conversation extends Rounds {
  /** Sends everyone the same message. The last party to send may have seen the others' first. */
  List<Bytes> broadcast(String step, Bytes message);

  /** Like broadcast, but every party commits to its message before it sees any other. */
  List<Bytes> exchange(String step, Bytes message);

  /** Checks that everyone has heard the same in all broadcasts and exchanges so far. */
  void confirm();
}
