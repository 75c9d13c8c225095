package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Seeded;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/**
 * The paper's Definition 1 and section 4, as docs/security.md states them. The product's own unigen
 * runs on primes of 24 bits, so that thousands of windows can be searched whole. A window holds λ
 * primes at every size, which one test checks for the real ones.
 */
class InfluenceTest {
  private static final int K = 24;
  private static final int LAMBDA = 57;
  private static final int ADMITTED_BITS = 12;
  private static final int KEYS = 500;
  private static final int GRINDERS = 2000;
  private static final int CLASSES = 16;

  /** Chance exceeds this χ² of 15 degrees of freedom once in 10,000 times. */
  private static final double CRITICAL = 44.3;

  private static final Unigen UNIGEN = Unigen.of(K, LAMBDA);

  /** Of the odd numbers, by Eratosthenes and so without the product's own primality test. */
  private static final BitSet COMPOSITE = composites();

  private record Key(long p, long q) {}

  /** Each sorts keys into {@link #CLASSES} classes. */
  private static final List<ToIntFunction<Key>> FEATURES =
      List.of(
          key -> place(key.p(), 16),
          key -> place(key.q(), 16),
          key -> 4 * place(key.p(), 4) + place(key.q(), 4),
          key -> (int) (4 * (key.p() % 5 - 1) + key.q() % 5 - 1),
          key -> (int) (key.p() % 17 - 1),
          key -> (int) lowBits(key.p(), key.q(), 4),
          key -> Math.min(15, gapBefore(key.p()) / 3));

  private static final List<Key> ORDINARY = ordinaryKeys();

  @ParameterizedTest
  @ValueSource(strings = {"random", "greatest"})
  void honestKeysAreSpreadAsOrdinaryOnesWhateverTheShares(String shares) {
    Random random = new Random(1);
    List<Key> keys = new ArrayList<>();
    for (int i = 0; i < KEYS; i++) {
      long[] primes = new long[2];
      List<BigInteger> seedShares = UNIGEN.seedShares(seed(shares, i));
      for (int j = 0; j < 2; j++) {
        BigInteger share =
            shares.equals("greatest")
                ? UNIGEN.lastStart()
                : BigInteger.valueOf(random.nextLong(UNIGEN.starts().longValue()));
        Unigen.Place place =
            UNIGEN.search(List.of(share), List.of(seedShares.get(j))).orElseThrow().get(0);
        primes[j] = UNIGEN.prime(ONE, place.start(), place.step()).longValueExact();
      }
      keys.add(new Key(primes[0], primes[1]));
    }

    assertThat(FEATURES)
        .allSatisfy(feature -> assertThat(chiSquare(keys, feature)).isLessThan(CRITICAL));
  }

  /** So the test above can fail. */
  @Test
  void theComparisonSeesAUserWhoPassesOverTheFirstPrime() {
    List<Key> keys =
        IntStream.range(0, KEYS)
            .mapToObj(ticket -> windows(UNIGEN, "second", ticket))
            .map(windows -> new Key(windows[0][1], windows[1][1]))
            .toList();

    assertThat(chiSquare(keys, FEATURES.get(FEATURES.size() - 1))).isGreaterThan(CRITICAL);
  }

  @Test
  void anEcKeyIsUniformThoughItsShareIsOne() {
    Share share = EcShare.restore(Curve.P256, List.of(ONE)).orElseThrow();
    SecureRandom unused = Seeded.random("an EC share draws nothing more");
    int[] top = new int[CLASSES];
    int[] bottom = new int[CLASSES];
    for (int i = 0; i < KEYS; i++) {
      SecretKey key = share.finish(seed("ec", i), unused).orElseThrow().key();
      BigInteger scalar = ((SecretKey.Ec) key).scalar();
      top[scalar.shiftLeft(4).divide(Curve.P256.order()).intValue()]++;
      bottom[scalar.intValue() & 15]++;
    }

    double mean = (double) KEYS / CLASSES;
    for (int[] counts : List.of(top, bottom)) {
      assertThat(Arrays.stream(counts).mapToDouble(n -> (n - mean) * (n - mean) / mean).sum())
          .isLessThan(CRITICAL);
    }
  }

  @Test
  void aTicketLeavesAChoiceOfUnderTwelveBits() {
    double pairs =
        IntStream.range(0, KEYS)
            .mapToObj(ticket -> windows(UNIGEN, "choice", ticket))
            .mapToInt(windows -> windows[0].length * windows[1].length)
            .average()
            .orElseThrow();

    assertThat(Math.sqrt(pairs)).isCloseTo(LAMBDA, within(1.0));
    assertThat(pairs).isLessThan(1 << ADMITTED_BITS);
  }

  /** Of the numbers that are 3 mod 4, 2 in ln p are prime, and most where p is least. */
  @ParameterizedTest
  @ValueSource(ints = {1024, 1536, 2048})
  void realWindowsAreNoRoomier(int k) {
    double candidates = Unigen.of(k, LAMBDA).window().doubleValue() + 1;

    assertThat(candidates * 2 / ((k - 0.5) * Math.log(2))).isBetween(57.0, 57.2);
  }

  /** An ordinary key has these bits zero with probability 2^−bits. */
  @ParameterizedTest
  @CsvSource({"14, 1", "16, 1", "16, 4"})
  void aGrinderGainsTwelveBitsAtMostAndOneForEachDoublingOfItsTickets(int bits, int tickets) {
    double admitted = tickets * Math.pow(2, ADMITTED_BITS - bits);

    // The lower bound shows that this grinder is near the best, and the claim near the truth.
    assertThat(successRate(UNIGEN, bits, tickets)).isBetween(admitted / 2, admitted);
  }

  /** So the test above can fail. */
  @Test
  void windowsOfTwiceTheLengthWouldBreakThatBound() {
    assertThat(successRate(Unigen.of(K, 2 * LAMBDA), 16, 1))
        .isGreaterThan(Math.pow(2, ADMITTED_BITS - 16));
  }

  private static double successRate(Unigen unigen, int bits, int tickets) {
    return IntStream.range(0, GRINDERS)
            .parallel()
            .filter(
                user ->
                    IntStream.range(user * tickets, (user + 1) * tickets)
                        .anyMatch(ticket -> grind(unigen, bits, ticket).isPresent()))
            .count()
        / (double) GRINDERS;
  }

  /** Tries every pair of primes, and checks that the verifier's statement holds for its find. */
  private static Optional<Key> grind(Unigen unigen, int bits, int ticket) {
    long[][] windows = windows(unigen, "grind", ticket);
    for (long p : windows[0]) {
      for (long q : windows[1]) {
        if (lowBits(p, q, bits) == 0) {
          Key key = new Key(p, q);
          assertProvable(unigen, seed("grind", ticket), key);
          return Optional.of(key);
        }
      }
    }
    return Optional.empty();
  }

  private static void assertProvable(Unigen unigen, Bytes seed, Key key) {
    List<BigInteger> primes = List.of(BigInteger.valueOf(key.p()), BigInteger.valueOf(key.q()));
    List<Unigen.Place> places = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      BigInteger start = unigen.seedShares(seed).get(i);
      BigInteger step = primes.get(i).subtract(unigen.prime(ONE, start, ZERO)).shiftRight(2);
      places.add(new Unigen.Place(ZERO, start, step));
    }
    RsaStatement statement = new RsaStatement(unigen, seed, primes.get(0).multiply(primes.get(1)));
    assertThat(statement.forms(ONE, List.of(ZERO, ZERO), statement.witness(places)))
        .containsOnly(ZERO);
  }

  /** All primes of the two windows that a user with the shares 0 gets for this ticket. */
  private static long[][] windows(Unigen unigen, String user, int ticket) {
    return unigen.seedShares(seed(user, ticket)).stream()
        .map(start -> unigen.prime(ONE, start, ZERO).longValueExact())
        .map(first -> primes(first, unigen.window().intValue() + 1))
        .toArray(long[][]::new);
  }

  private static Bytes seed(String user, int ticket) {
    return Seed.seed(
        FramedHash.label("test").add(user).hash(32), FramedHash.item(BigInteger.valueOf(ticket)));
  }

  /** The paper's keygen: the first prime that is 3 mod 4 from a uniform start. */
  private static List<Key> ordinaryKeys() {
    long[] primes =
        new Random(2)
            .longs(2L * KEYS, (long) Math.pow(2, K - 0.5), (1L << K) - 4000)
            .map(start -> primes(start | 3, 400)[0])
            .toArray();
    return IntStream.range(0, KEYS).mapToObj(i -> new Key(primes[i], primes[KEYS + i])).toList();
  }

  /** The primes among so many numbers, 4 apart. */
  private static long[] primes(long first, int count) {
    long[] primes = new long[count];
    int found = 0;
    for (long candidate = first; candidate < first + 4L * count; candidate += 4) {
      if (!COMPOSITE.get((int) candidate)) {
        primes[found++] = candidate;
      }
    }
    return Arrays.copyOf(primes, found);
  }

  private static BitSet composites() {
    BitSet composite = new BitSet(1 << K);
    for (int divisor = 3; divisor < 1 << K / 2; divisor += 2) {
      if (!composite.get(divisor)) {
        for (int n = divisor * divisor; n < 1 << K; n += 2 * divisor) {
          composite.set(n);
        }
      }
    }
    return composite;
  }

  /** Of the modulus. Any of these can change within a window, unlike the highest. */
  private static long lowBits(long p, long q, int count) {
    return (p * q >>> 8) & ((1L << count) - 1);
  }

  /** In steps of 4, up to 48. A search from a random start favours primes after long gaps. */
  private static int gapBefore(long prime) {
    long[] before = primes(prime - 4 * 48, 48);
    return before.length == 0 ? 48 : (int) (prime - before[before.length - 1]) / 4 - 1;
  }

  /** Which of so many equal parts of the primes' range this one lies in. */
  private static int place(long prime, int parts) {
    double least = Math.pow(2, K - 0.5);
    return (int) (parts * (prime - least) / (Math.pow(2, K) - least));
  }

  /** Pearson's statistic for two samples of one size: these keys and the ordinary ones. */
  private static double chiSquare(List<Key> keys, ToIntFunction<Key> feature) {
    int[] ours = new int[CLASSES];
    int[] theirs = new int[CLASSES];
    keys.forEach(key -> ours[feature.applyAsInt(key)]++);
    ORDINARY.forEach(key -> theirs[feature.applyAsInt(key)]++);
    return IntStream.range(0, CLASSES)
        .mapToDouble(i -> Math.pow(ours[i] - theirs[i], 2) / (ours[i] + theirs[i]))
        .sum();
  }
}
