package org.kegver.protocols.internal.offload.client;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.protocols.internal.offload.Keys.D;
import static org.kegver.protocols.internal.offload.Keys.KEY;
import static org.kegver.protocols.internal.offload.Keys.N;
import static org.kegver.protocols.internal.offload.Keys.PUBLIC;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.Keys;
import org.kegver.protocols.internal.offload.client.Impostor.Manner;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/** Records every header and message that servers receive, and looks for the secrets in them. */
@Timeout(60)
class SecrecyTest {
  private static final int WINDOW = 12;

  /** More than one batch of blinding factors. */
  private static final int TIMES = 48;

  private static final BigInteger INPUT = Keys.values(1).get(0);
  private static final BigInteger OUTPUT = INPUT.modPow(D, N);
  private static final BigInteger PHI = KEY.p().subtract(ONE).multiply(KEY.q().subtract(ONE));
  private static final BigInteger LAMBDA =
      PHI.divide(KEY.p().subtract(ONE).gcd(KEY.q().subtract(ONE)));

  /** The top halves of d and φ follow from the public key, so their lower halves stand for them. */
  private static final Map<String, BigInteger> SECRETS =
      Map.of(
          "p", KEY.p(),
          "q", KEY.q(),
          "dp", KEY.dp(),
          "dq", KEY.dq(),
          "qInv", KEY.inverseOfQ(),
          "d", lowerHalf(D),
          "d mod phi", lowerHalf(PUBLIC.e().modInverse(PHI)),
          "phi", lowerHalf(PHI),
          "input", INPUT,
          "output", OUTPUT);

  private final List<Impostor> servers = new ArrayList<>();
  private ServerPool pool;

  @AfterEach
  void stop() {
    pool.close();
    servers.forEach(Impostor::close);
  }

  @Test
  void theSearchFindsWhatIsSentInTheClear() {
    use(1, all -> OffloadedKey.own(KEY, TrustLevel.KEY_AND_MESSAGE, all), 1);
    assertThat(found(servers.get(0))).containsOnly("p", "q", "dp", "dq", "qInv", "input");
    assertThat(servers.get(0).calls.toString() + KEY).doesNotContainPattern("\\d{5}");
  }

  @Test
  void aBlindedCallBringsTheKeyAndNoMessage() {
    use(1, all -> OffloadedKey.own(KEY, TrustLevel.KEY_ONLY, all), TIMES);
    assertThat(found(servers.get(0))).containsOnly("p", "q", "dp", "dq", "qInv");
  }

  @Test
  void aBlindedCallToAHeldKeyBringsNothingEvenToAServerThatKnowsOneMessage() {
    use(1, all -> OffloadedKey.held(PUBLIC, TrustLevel.KEY_ONLY, all), TIMES);
    assertThat(found(servers.get(0))).isEmpty();
    List<BigInteger> seen =
        servers.get(0).calls.stream().map(call -> ((Call.Roots) call).values().get(0)).toList();
    // The one property of a unit that anyone can compute must be hidden too.
    assertThat(seen.stream().map(value -> Integers.jacobi(value, N))).containsOnly(1, -1);
    List<BigInteger> masks =
        seen.stream().map(value -> value.multiply(INPUT.modInverse(N)).mod(N)).toList();
    assertThat(masks)
        .hasSize(TIMES)
        .doesNotHaveDuplicates()
        .doesNotContainAnyElementsOf(masks.stream().map(mask -> mask.pow(2).mod(N)).toList());
  }

  @Test
  void noServerGetsASecretOrTwoSharesThatFitWhicheverFails() {
    OffloadedKey key = use(3, all -> OffloadedKey.own(KEY, TrustLevel.ONE_SHARE, all), 6);
    for (Manner manner : List.of(Manner.BUSY, Manner.HALF_RIGHT)) {
      servers.get(manner == Manner.BUSY ? 0 : 1).manner = manner;
      IntStream.range(0, 4).forEach(i -> assertThat(key.root(INPUT)).isEqualTo(OUTPUT));
      servers.get(0).manner = Manner.HONEST;
    }
    List<BigInteger> all = new ArrayList<>();
    for (Impostor server : servers) {
      assertThat(found(server)).isEmpty();
      List<BigInteger> shares =
          server.calls.stream().map(call -> ((Call.Powers) call).exponent()).toList();
      assertThat(shares).hasSizeGreaterThan(3).allMatch(share -> share.bitLength() > 2000);
      assertThat(makeTheKey(shares)).isFalse();
      all.addAll(shares);
    }
    assertThat(all).doesNotHaveDuplicates();
    assertThat(makeTheKey(all)).as("servers that collude").isTrue();
  }

  private OffloadedKey use(int count, Function<ServerPool, OffloadedKey> level, int times) {
    IntStream.range(0, count).forEach(i -> servers.add(new Impostor("s" + i)));
    pool =
        new ServerPool(
            servers.stream().map(server -> server.connect(Duration.ofSeconds(50))).toList(),
            false,
            clause -> {});
    OffloadedKey key = level.apply(pool);
    IntStream.range(0, times).forEach(i -> assertThat(key.root(INPUT)).isEqualTo(OUTPUT));
    return key;
  }

  /** Whether one of the shares, or the sum of two, is a private exponent. */
  private static boolean makeTheKey(List<BigInteger> shares) {
    Set<BigInteger> wanted = new HashSet<>(Set.of(D.mod(LAMBDA)));
    shares.forEach(share -> wanted.add(D.subtract(share).mod(LAMBDA)));
    return shares.stream().anyMatch(share -> wanted.contains(share.mod(LAMBDA)));
  }

  /** The secrets of which any 12 bytes in a row were received. */
  private static Set<String> found(Impostor server) {
    Set<Bytes> seen = windows(Bytes.concat(server.received));
    return SECRETS.keySet().stream()
        .filter(
            name ->
                windows(Bytes.of(SECRETS.get(name).toByteArray())).stream()
                    .anyMatch(seen::contains))
        .collect(Collectors.toSet());
  }

  private static Set<Bytes> windows(Bytes bytes) {
    return IntStream.rangeClosed(WINDOW, bytes.length())
        .mapToObj(end -> bytes.slice(end - WINDOW, end))
        .collect(Collectors.toSet());
  }

  private static BigInteger lowerHalf(BigInteger value) {
    return value.mod(ONE.shiftLeft(1024));
  }
}
