package org.kegver.evidence.sibling.ledger;

import java.util.Optional;
import org.kegver.Verdict;
import org.kegver.Verifier;

/** Keeps a verdict reproducible that was given by the strict reading of attestation statements. */
public final class RecordedVerdict {
  private RecordedVerdict() {}

  /**
   * The verifier for a record with this verdict and transcript hash. Only a record that found the
   * attribute itself malformed has that verdict and no hash. The strict reading can only refuse, so
   * no record gains an {@code ok} or a Receipt by it.
   */
  public static Verifier verifier(
      Verifier verifier, Optional<String> verdict, Optional<String> transcriptHash) {
    return verdict.equals(Optional.of(Verdict.MALFORMED_TRANSCRIPT.code()))
            && transcriptHash.isEmpty()
        ? verifier.withStrictStatements()
        : verifier;
  }
}
