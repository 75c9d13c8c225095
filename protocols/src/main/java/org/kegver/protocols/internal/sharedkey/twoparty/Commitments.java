package org.kegver.protocols.internal.sharedkey.twoparty;

import java.math.BigInteger;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;

/**
 * What a party holds once both have committed. The values begin with x and y.
 *
 * @param own the secret contents of this party's commitment
 * @param other the other party's commitment
 */
record Commitments(CommitmentGroups groups, Opening own, BigInteger other) {}
