package org.kegver.protocols.internal.run;

import java.util.List;
import org.kegver.sibling.base.Bytes;

/**
 * A party's place in a run.
 *
 * @param run the jointly random identifier
 */
public record Seat(Bytes run, List<String> names, int self) {
  public Seat {
    names = List.copyOf(names);
  }

  public int size() {
    return names.size();
  }
}
