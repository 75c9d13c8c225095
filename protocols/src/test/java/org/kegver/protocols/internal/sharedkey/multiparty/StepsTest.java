package org.kegver.protocols.internal.sharedkey.multiparty;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.agreement.DHStandardGroups;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.protocols.internal.sharedkey.keygen.Biprimality;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.Dealt;
import org.kegver.protocols.internal.sharedkey.keygen.DistributedSieve;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.PrivateExponent;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/** Each step of the protocol for three or more servers, on inputs that only it can tell apart. */
class StepsTest {
  private static final PrimeLayout LAYOUT = new PrimeLayout(512, 3);
  private static final BigInteger P = Dealt.prime(LAYOUT, 1);
  private static final BigInteger Q = Dealt.prime(LAYOUT, 2);

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 9})
  void bgwMultipliesWhatTheServersShare(int servers) {
    int sum = servers * (servers - 1) / 2;
    var opened =
        Runs.results(
            servers,
            run -> {
              Products products = new Products(run, new Bgw(run));
              int i = run.self();
              int[] small =
                  products.open(
                      "a", new int[] {i, 1458}, new int[] {2, 1458}, new int[] {11, 1459});
              var large = products.open("b", List.of(P), List.of(BigInteger.valueOf(i)), Q);
              return List.<Object>of(small[0], small[1], large.get(0));
            });

    assertThat(opened)
        .containsOnly(
            List.of(
                sum * 2 * servers % 11,
                servers * servers,
                P.multiply(BigInteger.valueOf((long) servers * sum)).mod(Q)));
  }

  @Test
  void bgwRefusesTwoServers() {
    assertThat(Runs.endings(2, (party, honest) -> honest, Bgw::new))
        .allSatisfy(
            ending -> assertThat(ending.failure()).hasMessageContaining("fewer than three"));
  }

  /** Whatever the dealer's factor, any two of five servers see every pair of points. */
  @Test
  void twoOfFiveServersLearnNothingFromTheirPoints() {
    int[] primes = IntStream.generate(() -> 7).limit(1000).toArray();
    List<Bytes> dealt = new ArrayList<>();
    Runs.endings(
        5,
        (party, honest) ->
            party > 0
                ? honest
                : new Liar(honest, "polynomials", i -> true, m -> dealt.add(m) ? m : m),
        run -> new Bgw(run).multiply(new int[1000], new int[1000], primes));

    for (int field = 0; field < 3; field++) {
      int at = 2 * field + 1;
      assertThat(
              IntStream.range(0, 1000)
                  .map(i -> 7 * dealt.get(1).at(6 * i + at) + dealt.get(3).at(6 * i + at))
                  .distinct())
          .hasSize(49);
    }
  }

  @Test
  void sievedFactorsAreInRangeAndTakeEveryResidueButZero() {
    PrimeLayout layout = new PrimeLayout(512, 5);
    var shares =
        Runs.results(
            5,
            run ->
                new DistributedSieve(run, layout, new Products(run, new Bgw(run)), true).next(200));

    List<BigInteger> factors = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      int place = i;
      assertThat(shares).allMatch(own -> Integers.isBelow(own.get(place).x(), layout.shareBound()));
      factors.add(
          layout.prime(
              shares.stream().map(own -> own.get(place).x()).reduce(ZERO, BigInteger::add)));
    }
    assertThat(factors).allMatch(p -> p.gcd(layout.sieve().product()).equals(ONE));
    assertThat(factors.stream().map(p -> p.mod(BigInteger.valueOf(60)).intValue()))
        .containsOnly(59);
    assertThat(factors.stream().map(p -> p.mod(BigInteger.valueOf(7)).intValue()))
        .containsOnly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void twoPrimesPassEveryTest() {
    assertThat(tests(P, Q)).containsExactly(true, true, true);
  }

  @Test
  void aCompositeFailsFermatsTest() {
    assertThat(tests(Dealt.composite(LAYOUT, 3), Q)).startsWith(false, false);
  }

  @Test
  void aCarmichaelNumberFailsOnlyTheFullTest() {
    assertThat(tests(BigInteger.valueOf(19 * 199 * 271), Q)).containsExactly(true, false, true);
  }

  @Test
  void aPrimePowerFailsOnlyTheGcdStep() {
    BigInteger r = BigInteger.valueOf(1019);
    BigInteger step = r.pow(2).shiftLeft(2);
    BigInteger q = r.pow(2).shiftLeft(1).add(ONE).add(step.shiftLeft(480));
    while (!q.isProbablePrime(20)) {
      q = q.add(step);
    }
    assertThat(tests(r.pow(3), q)).containsExactly(true, true, false);
  }

  @Test
  void theCrossCheckAcceptsTwoPrimes() {
    assertThat(crossCheck(P, Q, P.multiply(Q))).allMatch(ending -> ending.failure() == null);
  }

  /** The shares fit φ(n), so the biprimality test passes. */
  @Test
  void theCrossCheckRefusesSharesWithTheRightSumButAnotherProduct() {
    BigInteger four = BigInteger.valueOf(4);
    assertThat(crossCheck(P.add(four), Q.subtract(four), P.multiply(Q)))
        .allSatisfy(
            ending ->
                assertThat(ending.failure())
                    .hasMessageEndingWith("the shares do not multiply to n"));
  }

  /** In a group of the key's own size, the two would have the same power. */
  @Test
  void theCrossCheckRefusesAProductThatIsOffByTheOrderOfASmallerGroup() {
    PrimeLayout layout = new PrimeLayout(2048, 3);
    BigInteger p = layout.prime(BigInteger.TEN);
    BigInteger n = p.multiply(p).add(DHStandardGroups.rfc7919_ffdhe2048.getQ());

    var endings =
        Runs.endings(
            3,
            (party, honest) -> honest,
            run -> {
              new CrossCheck(run, layout).check(Dealt.candidate(run, layout, p, p, n), List.of());
              return true;
            });

    assertThat(endings.get(0).failure()).hasMessageEndingWith("the shares do not multiply to n");
  }

  /** Otherwise the next step would raise 0 to a secret power. */
  @Test
  void theCrossCheckRefusesAPowerOfZero() {
    var endings =
        Runs.endings(
            3,
            (party, honest) ->
                party == 1
                    ? new Liar(
                        honest, "repeated product", i -> true, m -> Bytes.of(new byte[m.length()]))
                    : honest,
            run -> {
              new CrossCheck(run, LAYOUT)
                  .check(Dealt.candidate(run, LAYOUT, P, Q, P.multiply(Q)), List.of());
              return true;
            });

    assertThat(endings.get(0).failure()).hasMessage("a power is zero");
  }

  @Test
  void theCrossCheckRefusesACompositeFactor() {
    BigInteger composite = Dealt.composite(LAYOUT, 3);
    assertThat(crossCheck(composite, Q, composite.multiply(Q)))
        .allSatisfy(
            ending ->
                assertThat(ending.failure())
                    .hasMessageEndingWith("n is not a product of two primes"));
  }

  @Test
  void aModulusWhosePhiIsAMultipleOfEHasNoExponent() {
    BigInteger p = PrimeLayout.E.shiftLeft(1).add(ONE).add(PrimeLayout.E.shiftLeft(239));

    assertThat(
            Runs.results(
                3,
                run ->
                    PrivateExponent.derive(
                        run, LAYOUT, Dealt.candidate(run, LAYOUT, p, Q, p.multiply(Q)))))
        .containsOnly(Optional.empty());
  }

  private static List<MemoryNetwork.Ending<Boolean>> crossCheck(
      BigInteger p, BigInteger q, BigInteger n) {
    return Runs.endings(
        3,
        (party, honest) -> honest,
        run -> {
          new CrossCheck(run, LAYOUT)
              .check(Dealt.candidate(run, LAYOUT, p, q, n), Biprimality.tossBases(run, n, 16));
          return true;
        });
  }

  /** Fermat's test, the full one and the gcd step. */
  private static List<Boolean> tests(BigInteger p, BigInteger q) {
    BigInteger n = p.multiply(q);
    return Runs.results(
            3,
            run -> {
              Candidate candidate = Dealt.candidate(run, LAYOUT, p, q, n);
              Biprimality test = new Biprimality(run, LAYOUT);
              List<BigInteger> bases = Biprimality.tossBases(run, n, Biprimality.ROUNDS);
              return List.of(
                  test.passes("a", candidate, List.of(bases.get(0).pow(4).mod(n))),
                  test.passes("b", candidate, bases),
                  test.passesGcdStep(candidate, new Products(run, new Bgw(run))));
            })
        .get(1);
  }
}
