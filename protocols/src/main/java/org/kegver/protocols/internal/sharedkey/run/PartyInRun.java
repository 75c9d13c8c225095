package org.kegver.protocols.internal.sharedkey.run;

import java.util.List;
import org.kegver.sibling.base.Bytes;

/**
 * One party of a run: the run's identifier, the names of all parties, and its own index.
 *
 * @param run the jointly random identifier
 */
public record PartyInRun(Bytes run, List<String> names, int self) {
  public PartyInRun {
    names = List.copyOf(names);
  }

  public int size() {
    return names.size();
  }
}
