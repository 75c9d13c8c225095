package org.kegver.protocols.internal.twoparty;

import java.math.BigInteger;
import org.kegver.sibling.proof.Opening;

/**
 * What a party holds once both have committed. The values begin with x and y.
 *
 * @param own the secret contents of this party's commitment
 * @param other the other party's commitment
 */
record Commitments(Groups groups, Opening own, BigInteger other) {}
