package org.kegver.internal.proof;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;

/**
 * The user's secret half of a key. A share must be used with only one seed: two RSA keys from one
 * share can be factored, and two EC keys differ by a public value.
 */
public sealed interface Share permits RsaShare, EcShare {
  /** A finished key, and the proof that ties it to its seed. */
  record Finished(SecretKey key, KeyProof proof) {}

  /** The commitment to the share, as the item that the binding hashes. */
  Bytes commitment();

  /** The integers from which the share can be restored. */
  List<BigInteger> secrets();

  /** Makes the key. Empty in the rare case that the user must begin again with a new share. */
  Optional<Finished> finish(Bytes seed, SecureRandom random);
}
