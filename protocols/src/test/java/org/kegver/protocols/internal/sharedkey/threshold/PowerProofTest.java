package org.kegver.protocols.internal.sharedkey.threshold;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.sharedkey.threshold.PowerProof.Statement;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

class PowerProofTest {
  private static final Dealer DEALER = Dealer.deal(512, 2, 3);
  private static final SharedPublicKey KEY = DEALER.key();
  private static final BigInteger N = KEY.n();
  private static final BigInteger X = BigInteger.valueOf(1_234_567);
  private static final BigInteger S = DEALER.pieces().get(1);
  private static final Statement TRUE = claim(X.modPow(S, N));

  private final SecureRandom random = Seeded.random("proof");

  @Test
  void holdsForANegativePieceAndForASumThroughItsEncoding() throws FormatException {
    BigInteger sum = S.add(DEALER.pieces().get(0));
    Statement both = new Statement(KEY, 2, List.of(0, 1), X, X.modPow(sum, N));

    assertThat(S.signum()).isNegative();
    assertThat(PowerProof.prove(TRUE, S, random).proves(TRUE)).isTrue();
    assertThat(PowerProof.decode(PowerProof.prove(both, sum, random).encode(KEY), KEY).proves(both))
        .isTrue();
  }

  @Test
  void masksAre128BitsLongerThanTheLongestSum() {
    List<BigInteger> responses = PowerProof.prove(TRUE, S, random).responses();

    assertThat(responses).hasSize(128).doesNotHaveDuplicates();
    assertThat(responses.stream().mapToInt(BigInteger::bitLength).max().orElseThrow())
        .isEqualTo(KEY.pieceBits() + 7 + 128);
  }

  @Test
  void aPowerWithAnotherExponentFailsOnlyTheEquationOfG() {
    Statement forged = claim(X.modPow(S.add(ONE), N));

    assertThat(PowerProof.prove(forged, S.add(ONE), random).proves(forged)).isFalse();
  }

  @Test
  void aWrongPowerWithTheTruePieceFailsOnlyTheEquationOfX() {
    Statement forged = claim(TRUE.y().shiftLeft(1).mod(N));

    assertThat(PowerProof.prove(forged, S, random).proves(forged)).isFalse();
  }

  /** A proof on squares would pass every time, and one with a long challenge every other time. */
  @Test
  void theNegatedPowerFails() {
    Statement forged = claim(N.subtract(TRUE.y()));

    for (int attempt = 0; attempt < 8; attempt++) {
      assertThat(PowerProof.prove(forged, S, random).proves(forged)).isFalse();
    }
  }

  @Test
  void aResponseThatFitsBothEquationsFailsOnlyItsBound() {
    PowerProof proof = PowerProof.prove(TRUE, S, random);

    assertThat(withLast(proof, DEALER.phi()).proves(TRUE)).isTrue();
    BigInteger toTheTopBit =
        ONE.shiftLeft(PowerProof.maskBits(KEY)).divide(DEALER.phi()).multiply(DEALER.phi());
    assertThat(withLast(proof, toTheTopBit).proves(TRUE)).isTrue();
    assertThat(withLast(proof, DEALER.phi().shiftLeft(140)).proves(TRUE)).isFalse();
  }

  @Test
  void theLastRoundCountsAndNoneMayBeMissing() {
    PowerProof proof = PowerProof.prove(TRUE, S, random);

    assertThat(withLast(proof, ONE).proves(TRUE)).isFalse();
    assertThat(new PowerProof(proof.challenge(), proof.responses().subList(0, 127)).proves(TRUE))
        .isFalse();
  }

  /** With no bit set, any responses fit both equations, for any power. */
  @Test
  void aChosenChallengeFailsOnlyTheHash() {
    assertThat(new PowerProof(Bytes.of(new byte[16]), Collections.nCopies(128, ONE)).proves(TRUE))
        .isFalse();
  }

  @Test
  void aCopyOfAnotherHoldersProofFailsOnlyTheHash() {
    Statement copied = new Statement(KEY, 2, TRUE.pieces(), X, TRUE.y());

    assertThat(PowerProof.prove(TRUE, S, random).proves(copied)).isFalse();
  }

  @Test
  void aPowerWithNoInverseIsRefused() {
    Statement zero = claim(BigInteger.ZERO);

    assertThat(PowerProof.prove(zero, S, random).proves(zero)).isFalse();
  }

  private static Statement claim(BigInteger y) {
    return new Statement(KEY, 0, List.of(1), X, y);
  }

  private static PowerProof withLast(PowerProof proof, BigInteger added) {
    List<BigInteger> responses = new ArrayList<>(proof.responses());
    responses.set(127, responses.get(127).add(added));
    return new PowerProof(proof.challenge(), responses);
  }
}
