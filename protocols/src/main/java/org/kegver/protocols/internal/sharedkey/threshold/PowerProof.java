package org.kegver.protocols.internal.sharedkey.threshold;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;

/**
 * A proof that y = x^s, where the prover knows s and everyone knows w = g^s modulo n.
 *
 * <p>Each of 128 rounds commits to g^r and x^r, gets one bit c of a hash of all commitments, and
 * answers z = r + c·s over the integers. Both answers to one round give an s′ with g^s′ = w and
 * x^s′ = y; if it were not s, then s − s′ would be a multiple of g's order, and would factor n.
 *
 * <p>A long challenge would not do, since the primes are not safe: y times an element of order k
 * would pass one time in k. Nothing is squared, so −y fails like any other wrong value.
 *
 * @param challenge the bits, from which the verifier recomputes the commitments
 */
record PowerProof(Bytes challenge, List<BigInteger> responses) {
  static final int ROUNDS = 128;

  /** A mask is this much longer than what it hides. */
  private static final int HIDING_BITS = 128;

  /** A server holds fewer than 2^7 pieces, and s is the sum of some. */
  private static final int SUM_BITS = 7;

  /** A server's claim that y is x raised to the sum of these pieces. */
  record Statement(
      SharedPublicKey key, int server, List<Integer> pieces, BigInteger x, BigInteger y) {
    BigInteger w() {
      return Arithmetic.current()
          .product(pieces.stream().map(key.witnesses()::get).toList(), key.n());
    }
  }

  static PowerProof prove(Statement claim, BigInteger s, SecureRandom random) {
    Arithmetic arithmetic = Arithmetic.current();
    SharedPublicKey key = claim.key();
    List<BigInteger> masks = new ArrayList<>();
    List<BigInteger> commitments = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      BigInteger r = new BigInteger(maskBits(key), random);
      masks.add(r);
      commitments.add(arithmetic.secretPower(key.g(), r, key.n()));
      commitments.add(arithmetic.secretPower(claim.x(), r, key.n()));
    }
    Bytes challenge = challenge(claim, commitments);
    BigInteger bits = Integers.unsigned(challenge);
    return new PowerProof(
        challenge,
        IntStream.range(0, ROUNDS)
            .mapToObj(round -> bits.testBit(round) ? masks.get(round).add(s) : masks.get(round))
            .toList());
  }

  /** Verifies the proof. The caller must have checked that x and g are coprime to n. */
  boolean proves(Statement claim) {
    Arithmetic arithmetic = Arithmetic.current();
    SharedPublicKey key = claim.key();
    BigInteger n = key.n();
    if (responses.size() != ROUNDS
        || responses.stream().anyMatch(z -> z.bitLength() > responseBits(key))
        || !arithmetic.allCoprime(List.of(claim.y()), n)) {
      return false;
    }
    Function<List<BigInteger>, BigInteger> g = arithmetic.fixedBases(List.of(key.g()), n);
    Function<List<BigInteger>, BigInteger> x = arithmetic.fixedBases(List.of(claim.x()), n);
    BigInteger overW = arithmetic.inverse(claim.w(), n);
    BigInteger overY = arithmetic.inverse(claim.y(), n);
    BigInteger bits = Integers.unsigned(challenge);
    List<BigInteger> commitments = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      List<BigInteger> z = List.of(responses.get(round));
      boolean c = bits.testBit(round);
      commitments.add(arithmetic.multiply(g.apply(z), c ? overW : BigInteger.ONE, n));
      commitments.add(arithmetic.multiply(x.apply(z), c ? overY : BigInteger.ONE, n));
    }
    return challenge(claim, commitments).equals(challenge);
  }

  Bytes encode(SharedPublicKey key) {
    MessageWriter out = new MessageWriter().fixed(challenge);
    responses.forEach(z -> out.signed(z, responseBits(key)));
    return out.toBytes();
  }

  static PowerProof decode(Bytes message, SharedPublicKey key) throws FormatException {
    return MessageReader.whole(
        message,
        in ->
            new PowerProof(
                in.fixed(ROUNDS / Byte.SIZE), in.list(ROUNDS, z -> z.signed(responseBits(key)))));
  }

  static int maskBits(SharedPublicKey key) {
    return key.pieceBits() + SUM_BITS + HIDING_BITS;
  }

  static Bytes challenge(Statement claim, List<BigInteger> commitments) {
    return FramedHash.label("shared/power-proof")
        .add(ShareRequest.keyId(claim.key()))
        .addAll(List.of(BigInteger.valueOf(claim.server()), claim.w(), claim.x(), claim.y()))
        .addAll(commitments)
        .hash(ROUNDS / Byte.SIZE);
  }

  private static int responseBits(SharedPublicKey key) {
    return maskBits(key) + 1;
  }
}
