package org.kegver.internal.proof;

import org.kegver.sibling.base.Bytes;

/** The part of a transcript that ties a key to a seed. */
public sealed interface KeyProof permits RsaProof, EcProof {
  /** The commitment to the user's share, as the item that the binding hashes. */
  Bytes commitment();
}
