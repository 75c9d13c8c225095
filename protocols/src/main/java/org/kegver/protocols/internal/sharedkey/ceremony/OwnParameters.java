package org.kegver.protocols.internal.sharedkey.ceremony;

import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;

/** Parameters that a server makes for its peer's commitments. Only their maker can trust them. */
public final class OwnParameters {
  /** The validity period is arbitrary, because the dates matter only for a CA's transcripts. */
  private static final int DAYS = 36_500;

  private OwnParameters() {}

  /** Loads the folder's parameters, or makes and stores them. The trapdoor is never kept. */
  public static Parameters of(
      SharedKeyFolder folder, String name, SecureRandom random, Consumer<String> progress) {
    Optional<Parameters> stored = folder.ownParameters();
    if (stored.isPresent()) {
      return checked(stored.orElseThrow(), folder);
    }
    AtomicInteger reported = new AtomicInteger(-1);
    Parameters made =
        Parameters.setup(name)
            .days(DAYS)
            .random(random)
            .progress(
                (tested, found) -> {
                  if (reported.getAndSet(found) != found) {
                    progress.accept(
                        "Making this server's parameters, once: " + found + " of 2 primes found");
                  }
                })
            .run()
            .parameters();
    folder.create(made);
    return made;
  }

  /** Checks the setup proof locally, since the peer would take a damaged one for cheating. */
  private static Parameters checked(Parameters stored, SharedKeyFolder folder) {
    try {
      Prover.of(stored);
      return stored;
    } catch (InputException falseProof) {
      throw new InputException(
          folder.ownParametersFile()
              + ": it is damaged, since its setup proof is false; delete it, and a new one is made");
    }
  }
}
