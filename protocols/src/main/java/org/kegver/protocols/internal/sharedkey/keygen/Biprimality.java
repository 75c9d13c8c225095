package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;

/**
 * Tests that n is a product of two primes, without revealing them (Boneh and Franklin).
 *
 * <p>For two primes that are 3 mod 4, γ^(φ/4) = ±1 for every γ of Jacobi symbol 1. For other n that
 * fails on a quarter of all such γ or more, unless a factor repeats, which the gcd step catches. It
 * all rests on n being the product of the shared p and q.
 */
public final class Biprimality {
  /** With the gcd step, a wrong n passes each round with odds of at most 1/2. */
  public static final int ROUNDS = 128;

  /** One base for one candidate. */
  public record Trial(Candidate candidate, BigInteger base) {}

  private final Run run;
  private final PrimeLayout layout;
  private final List<Integer> testers;

  public Biprimality(Run run, PrimeLayout layout) {
    this(run, layout, IntStream.range(0, run.size()).boxed().toList());
  }

  /** A test by servers who hold all shares between them. The others only listen. */
  public Biprimality(Run run, PrimeLayout layout, List<Integer> testers) {
    this.run = run;
    this.layout = layout;
    this.testers = List.copyOf(testers);
  }

  /** A base of Jacobi symbol 1, uniform among them, that follows from the seed, n and the index. */
  private static BigInteger base(Bytes seed, BigInteger n, int index) {
    for (long attempt = 0; ; attempt++) {
      BigInteger base =
          FramedHash.label("shared/base")
              .add(seed)
              .add(BigInteger.valueOf(index))
              .add(BigInteger.valueOf(attempt))
              .draw(1, n)
              .get(0);
      if (Integers.jacobi(base, n) == 1) {
        return base;
      }
    }
  }

  /** Derives bases from a joint coin toss, so that nobody knew them when n was fixed. */
  public static List<BigInteger> tossBases(Run run, BigInteger n, int count) {
    Bytes seed = run.toss("bases");
    return run.workers().map(count, i -> base(seed, n, i));
  }

  /** The smaller of v and n − v, which forgets the sign. */
  public static BigInteger magnitude(BigInteger value, BigInteger n) {
    return value.min(n.subtract(value));
  }

  /** Whether the candidate passes on every base. */
  public boolean passes(String step, Candidate candidate, List<BigInteger> bases) {
    return !begin(step, bases.stream().map(base -> new Trial(candidate, base)).toList())
        .get()
        .contains(false);
  }

  /**
   * Begins the powers. Asking for the result exchanges them, and tells whether each trial passes.
   */
  Supplier<List<Boolean>> begin(String step, List<Trial> trials) {
    int count = testers.contains(run.self()) ? trials.size() : 0;
    Supplier<List<BigInteger>> powers = run.workers().begin(count, i -> power(trials.get(i), i));
    return () -> compare(step, trials, powers.get());
  }

  private List<Boolean> compare(String step, List<Trial> trials, List<BigInteger> powers) {
    MessageWriter own = new MessageWriter();
    for (int i = 0; i < powers.size(); i++) {
      own.below(powers.get(i), trials.get(i).candidate().n());
    }
    List<List<BigInteger>> all =
        run.exchange(
            step, own, party -> in -> read(in, testers.contains(party) ? trials : List.of()));
    return IntStream.range(0, trials.size())
        .mapToObj(i -> balances(all, i, trials.get(i).candidate().n()))
        .toList();
  }

  /** Opens ρ·(p + q − 1) for a random ρ, only modulo n, since the integer would reveal φ. */
  public boolean passesGcdStep(Candidate candidate, Products products) {
    BigInteger n = candidate.n();
    boolean leads = run.self() == 0;
    BigInteger sum = layout.part(candidate.x(), leads).add(layout.part(candidate.y(), leads));
    List<BigInteger> masked =
        products.open(
            "gcd step", List.of(run.coins().below(n)), List.of(leads ? sum.subtract(ONE) : sum), n);
    return Arithmetic.current().allCoprime(masked, n);
  }

  /** K is twice as long as a share, so the servers take turns to include it (section 4.4). */
  private int leader(int trial) {
    return testers.get(trial % testers.size());
  }

  private BigInteger power(Trial trial, int index) {
    Candidate candidate = trial.candidate();
    BigInteger n = candidate.n();
    BigInteger exponent =
        leader(index) == run.self() ? layout.quarter(n).subtract(candidate.s()) : candidate.s();
    return magnitude(Arithmetic.current().secretPower(trial.base(), exponent, n), n);
  }

  private boolean balances(List<List<BigInteger>> powers, int index, BigInteger n) {
    BigInteger others = ONE;
    for (int tester : testers) {
      if (tester != leader(index)) {
        others = Arithmetic.current().multiply(others, powers.get(tester).get(index), n);
      }
    }
    // Zero is refused, since two servers could otherwise pass any n by both sending 0.
    return others.signum() != 0
        && magnitude(others, n).equals(powers.get(leader(index)).get(index));
  }

  private static List<BigInteger> read(MessageReader in, List<Trial> trials)
      throws FormatException {
    List<BigInteger> powers = new ArrayList<>();
    for (Trial trial : trials) {
      powers.add(in.below(trial.candidate().n()));
    }
    return powers;
  }
}
