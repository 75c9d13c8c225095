package org.kegver.ca.sibling.config;

import java.util.List;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.sibling.protocol.ProtocolFields;

/** Attaches a trapdoor to the parameter set that it belongs to. */
public final class Trapdoors {
  private Trapdoors() {}

  /**
   * Attaches the trapdoor to its set. A trapdoor that fits no set is an error, since ignoring it
   * would silently make verification slower.
   */
  public static List<Parameters> attach(List<Parameters> sets, byte[] trapdoorFile) {
    String fingerprint = ProtocolFields.parametersOfTrapdoor(trapdoorFile);
    if (sets.stream().noneMatch(set -> set.fingerprint().equals(fingerprint))) {
      throw new InputException("this is the trapdoor of other parameters, " + fingerprint);
    }
    return sets.stream()
        .map(set -> set.fingerprint().equals(fingerprint) ? set.withTrapdoor(trapdoorFile) : set)
        .toList();
  }
}
