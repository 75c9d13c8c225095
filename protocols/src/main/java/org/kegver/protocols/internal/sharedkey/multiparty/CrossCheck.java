package org.kegver.protocols.internal.sharedkey.multiparty;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.agreement.DHStandardGroups;
import org.bouncycastle.crypto.params.DHParameters;
import org.kegver.protocols.internal.sharedkey.keygen.Biprimality;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.math.Arithmetic;

/**
 * Detects a cheater (Malkin, Wu and Boneh, section 6). Each server in turn splits its shares among
 * the others, who then check the product and repeat the biprimality test without it. So if at most
 * one server cheats, honest servers alone have seen that n is a product of two primes.
 *
 * <p>The paper repeats the product by BGW. With one server fewer that is private against one server
 * fewer: one of three, or two of five, would learn the factors. So we check it in the exponent, in
 * a group whose order is too large to hide a difference between p·q and n.
 */
record CrossCheck(Run run, PrimeLayout layout) {
  private static final List<DHParameters> GROUPS =
      List.of(
          DHStandardGroups.rfc7919_ffdhe2048,
          DHStandardGroups.rfc7919_ffdhe3072,
          DHStandardGroups.rfc7919_ffdhe4096,
          DHStandardGroups.rfc7919_ffdhe6144);

  /** A share grows by this much when up to 16 pieces are added and multiplied by 4. */
  private static final int GROWTH_BITS = 6;

  void check(Candidate candidate, List<BigInteger> bases) {
    for (int absent = 0; absent < run.size(); absent++) {
      List<Integer> others = new ArrayList<>(IntStream.range(0, run.size()).boxed().toList());
      others.remove(Integer.valueOf(absent));
      String without = "without " + run.names().get(absent) + ", ";
      Candidate merged = takeOver(candidate, absent, others);
      Deviation.unless(isProduct(merged, others), without + "the shares do not multiply to n");
      Deviation.unless(
          new Biprimality(run, layout, others).passes("repeated test", merged, bases),
          without + "n is not a product of two primes");
    }
  }

  /** This server's shares, with its part of the absent server's. */
  private Candidate takeOver(Candidate candidate, int absent, List<Integer> others) {
    int bits = Coins.pieceBits(layout.k());
    Map<Integer, MessageWriter> parts = new HashMap<>();
    if (run.self() == absent) {
      List<BigInteger> x = run.coins().split(candidate.x(), layout.k(), others.size());
      List<BigInteger> y = run.coins().split(candidate.y(), layout.k(), others.size());
      for (int i = 0; i < others.size(); i++) {
        parts.put(others.get(i), new MessageWriter().signed(x.get(i), bits).signed(y.get(i), bits));
      }
    }
    boolean takes = run.self() != absent;
    List<BigInteger> part =
        run.round(
                "split shares",
                server -> parts.getOrDefault(server, new MessageWriter()),
                server ->
                    in -> in.list(server == absent && takes ? 2 : 0, item -> item.signed(bits)))
            .get(absent);
    return takes
        ? new Candidate(
            candidate.number(),
            candidate.n(),
            candidate.x().add(part.get(0)),
            candidate.y().add(part.get(1)))
        : candidate;
  }

  private boolean isProduct(Candidate shares, List<Integer> others) {
    int productBits = 2 * (Coins.pieceBits(layout.k()) + GROWTH_BITS) + 1;
    DHParameters group =
        GROUPS.stream()
            .filter(each -> each.getQ().bitLength() > productBits)
            .findFirst()
            .orElseThrow();
    BigInteger toP = raise(group.getG(), shares.x(), group.getP(), others);
    return raise(toP, shares.y(), group.getP(), others)
        .equals(Arithmetic.current().publicPower(group.getG(), shares.n(), group.getP()));
  }

  /** The base to the power of the prime that these servers share. */
  private BigInteger raise(
      BigInteger base, BigInteger x, BigInteger modulus, List<Integer> others) {
    Arithmetic arithmetic = Arithmetic.current();
    MessageWriter own = new MessageWriter();
    if (others.contains(run.self())) {
      BigInteger part = layout.part(x, others.get(0) == run.self());
      own.below(arithmetic.secretPower(base, part, modulus), modulus);
    }
    BigInteger power =
        run
            .exchange(
                "repeated product",
                own,
                server -> in -> others.contains(server) ? in.below(modulus) : ONE)
            .stream()
            .reduce(ONE, (a, b) -> arithmetic.multiply(a, b, modulus));
    Deviation.unless(power.signum() != 0, "a power is zero");
    return power;
  }
}
