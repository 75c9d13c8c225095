package org.kegver.internal.proof;

import java.math.BigInteger;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Cores;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.IntegerProof;
import org.kegver.sibling.proof.ProofException;

/** Section 7: the commitment Cv, and the two proofs that {@link RsaShare} makes about it. */
public record RsaProof(BigInteger shareCommitment, IntegerProof integers, BlumProof blum)
    implements KeyProof {
  public static final int SHARES = 2;
  public static final int WITNESSES = SHARES * RsaStatement.WITNESSES_PER_PRIME;

  @Override
  public Bytes commitment() {
    return FramedHash.item(shareCommitment);
  }

  /** Checks section 7.3: the factors of n lie in the windows that the seed picks. */
  public void verifyWindows(
      FujisakiOkamoto group, Unigen unigen, Bytes seed, BigInteger n, Cores cores)
      throws ProofException {
    integers.verify(group, new RsaStatement(unigen, seed, n), shareCommitment, cores);
  }
}
