package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.math.Arithmetic;

/**
 * Confirms the pieces of d by signing with them (Malkin, Wu and Boneh, section 3.3).
 *
 * @param heldBy gives the pieces that a party of the run holds
 */
public record TrialSignature(
    Run run, IntFunction<List<Integer>> heldBy, BigInteger n, BigInteger e) {
  /**
   * Takes the message raised to this party's pieces, and returns it raised to each piece of d. All
   * holders of a piece must agree, and the product must be a valid signature.
   */
  public List<BigInteger> check(BigInteger message, List<BigInteger> powers) {
    Arithmetic arithmetic = Arithmetic.current();
    List<List<BigInteger>> all =
        run.exchange(
            "trial signature",
            new MessageWriter().allBelow(powers, n),
            party -> in -> in.allBelow(heldBy.apply(party).size(), n));
    Map<Integer, BigInteger> byPiece = new TreeMap<>();
    for (int party = 0; party < run.size(); party++) {
      List<Integer> held = heldBy.apply(party);
      for (int i = 0; i < held.size(); i++) {
        BigInteger power = all.get(party).get(i);
        Deviation.unless(
            byPiece.computeIfAbsent(held.get(i), piece -> power).equals(power),
            "the holders of a piece of d disagree");
      }
    }
    BigInteger signature = arithmetic.product(byPiece.values(), n);
    Deviation.unless(
        arithmetic.publicPower(signature, e, n).equals(message),
        "the trial signature does not verify");
    return List.copyOf(byPiece.values());
  }
}
