package org.kegver.internal.proof;

import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/** Section 5: the chain of hashes from a request's names to the seed of its key. */
public final class Seed {
  private static final int SIZE = 32;

  private Seed() {}

  public static Bytes context(Bytes fingerprint, String keyType, Bytes subject, Bytes names) {
    return FramedHash.label("context")
        .add(fingerprint)
        .add(keyType)
        .add(subject)
        .add(names)
        .hash(SIZE);
  }

  public static Bytes binding(Bytes context, Bytes commitment) {
    return FramedHash.label("commitment").add(context).add(commitment).hash(SIZE);
  }

  /** The seed of the key. In offline mode, the ticket's body is empty. */
  public static Bytes seed(Bytes binding, Bytes ticketBody) {
    return FramedHash.label("seed").add(binding).add(ticketBody).hash(SIZE);
  }
}
