package org.kegver.internal.proof;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.kegver.sibling.base.Bytes;

/**
 * The fingerprints of parameters whose setup proof has passed, which section 4 lets a prover
 * remember. A fingerprint covers the proof, so the answer for it never changes.
 */
public final class TrustedSetups {
  private static final Set<Bytes> PASSED = ConcurrentHashMap.newKeySet();

  private TrustedSetups() {}

  public static boolean contains(Bytes fingerprint) {
    return PASSED.contains(fingerprint);
  }

  /** A user's privacy rests on this being called only for a proof that was seen to hold. */
  public static void add(Bytes fingerprint) {
    PASSED.add(fingerprint);
  }
}
