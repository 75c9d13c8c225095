package org.kegver.protocols.internal.sharedkey.twoparty;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.IntegerProof;

/** Makes and encodes a proof's responses. Reading one checks that it is within its mask's bound. */
final class Responses {
  private Responses() {}

  /** A mask for a secret of each size. */
  static List<BigInteger> masks(Coins coins, List<Integer> sizes) {
    return sizes.stream().map(size -> coins.ofSize(size + IntegerProof.MASK_BITS)).toList();
  }

  /** The responses to a challenge: each mask less that multiple of its secret. */
  static List<BigInteger> to(
      BigInteger challenge, List<BigInteger> masks, List<BigInteger> secrets) {
    return IntStream.range(0, masks.size())
        .mapToObj(i -> masks.get(i).subtract(challenge.multiply(secrets.get(i))))
        .toList();
  }

  /** The sizes are those of the values, in bits. A response is negative with odds of 2^−128. */
  static void write(MessageWriter out, List<BigInteger> responses, List<Integer> sizes) {
    for (int i = 0; i < sizes.size(); i++) {
      out.below(responses.get(i), bound(sizes.get(i)));
    }
  }

  static List<BigInteger> read(MessageReader in, List<Integer> sizes) throws FormatException {
    List<BigInteger> responses = new ArrayList<>();
    for (int size : sizes) {
      responses.add(in.below(bound(size)));
    }
    return responses;
  }

  static BigInteger bound(int size) {
    return Integers.powerOfTwo(size + IntegerProof.MASK_BITS);
  }
}
