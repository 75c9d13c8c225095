package org.kegver.protocols.internal.sharedkey.threshold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** Real holders in memory. Answers arrive in the servers' order, and some are changed. */
class CombinerTest {
  private static final BigInteger ROOT = BigInteger.valueOf(987_654_321);

  @TempDir Path folder;
  private Dealer dealer;
  private final List<ShareHolder> holders = new ArrayList<>();
  private final Map<Integer, UnaryOperator<List<BigInteger>>> lies = new HashMap<>();
  private final Map<Integer, CompletableFuture<Bytes>> answers = new HashMap<>();
  private final Map<Integer, CompletableFuture<Bytes>> proofs = new HashMap<>();
  private final List<ShareRequest> asked = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private Duration timeout = Duration.ofMinutes(1);

  @AfterEach
  void stop() {
    holders.forEach(ShareHolder::close);
  }

  @ParameterizedTest
  @CsvSource({"2,2", "2,3", "3,3", "3,5", "5,9"})
  void theLastServersAreEnoughAndNeedNoProof(int threshold, int servers) {
    start(threshold, servers);
    IntStream.range(0, servers - threshold).forEach(i -> answers.put(i, down()));

    assertThat(root(combiner())).isEqualTo(ROOT);
    assertThat(asked).allMatch(question -> question.toProve().isEmpty());
    assertThat(warnings).isEmpty();
  }

  /** Not only does the client refuse to try: all the pieces of fewer servers give no root. */
  @ParameterizedTest
  @CsvSource({"2,3", "3,5"})
  void theirPiecesGiveTheRootExactlyIfTheServersAreEnough(int threshold, int servers) {
    dealer = Dealer.deal(512, threshold, servers);
    for (int set = 1; set < 1 << servers; set++) {
      int members = set;
      BigInteger sum =
          IntStream.range(0, servers)
              .filter(i -> (members >> i & 1) == 1)
              .mapToObj(i -> dealer.share(i).pieces())
              .flatMap(List::stream)
              .distinct()
              .reduce(BigInteger.ZERO, BigInteger::add);

      assertThat(value().modPow(sum, dealer.key().n()).equals(ROOT))
          .isEqualTo(Integer.bitCount(set) >= threshold);
    }
  }

  @Test
  void aStalledServerIsNotWaitedFor() {
    start(2, 3);
    timeout = Duration.ofHours(1);
    answers.put(0, new CompletableFuture<>());

    assertThat(root(combiner())).isEqualTo(ROOT);
    assertThat(answers.get(0)).isCancelled();
  }

  @Test
  void tooFewAreEachNamedWithTheirCause() {
    start(2, 3);
    timeout = Duration.ofMillis(50);
    answers.put(0, new CompletableFuture<>());
    answers.put(2, down());

    assertThatThrownBy(() -> root(combiner()))
        .isInstanceOf(PeerException.class)
        .hasMessage(
            "the key needs 2 of 3 servers, and 1 answered: s0 did not answer in time; s2 is down");
  }

  @Test
  void aLiarIsNamedOnceAndTheOthersSucceed() {
    start(2, 3);
    lies.put(0, times(2, 2));
    proofs.put(0, down());
    Combiner combiner = combiner();

    assertThat(root(combiner)).isEqualTo(ROOT);
    asked.clear();
    assertThat(root(combiner)).isEqualTo(ROOT);
    assertThat(warnings).containsExactly("s0 gave a wrong result");
    assertThat(asked).allMatch(question -> question.toProve().isEmpty());
  }

  /**
   * The result checks with the liar's values in it, so that its honest fellow seems the odd one.
   */
  @Test
  void errorsThatCancelDoNotFrameAnHonestServer() {
    start(2, 4);
    lies.put(0, times(-1, -1, 1));

    assertThat(root(combiner())).isEqualTo(ROOT);
    assertThat(warnings).singleElement().asString().startsWith("s0 ");
  }

  @Test
  void twoWhoAgreeDoNotOutvoteAnHonestServer() {
    start(3, 5);
    lies.put(0, times(2, 2, 2, 2, 2, 2));
    lies.put(1, times(2, 2, 2, 2, 2, 2));

    assertThat(root(combiner())).isEqualTo(ROOT);
    assertThat(warnings).extracting(line -> line.substring(0, 2)).containsExactly("s0", "s1");
  }

  @ParameterizedTest
  @CsvSource({"2,2,-1", "2,3,-1", "2,3,0", "2,3,5", "3,5,-1", "5,9,-1"})
  void aWrongPieceThatNobodyElseAnswersForIsNamed(int threshold, int servers, int factor) {
    start(threshold, servers);
    IntStream.range(threshold, servers).forEach(i -> answers.put(i, down()));
    // The last server's first piece is the one that all before it lack.
    lies.put(threshold - 1, times(factor));

    assertThat(caught().culprits()).containsExactly("s" + (threshold - 1));
  }

  @Test
  void aLiarThatGivesNoProofIsNamedByTheOthersProofs() {
    start(3, 3);
    lies.put(1, times(-1));
    proofs.put(1, new CompletableFuture<>());

    assertThat(caught().culprits()).containsExactly("s1");
  }

  @Test
  void anHonestServerThatGivesNoProofIsNotNamed() {
    start(2, 2);
    lies.put(1, times(-1));
    proofs.put(0, down());

    assertThat(caught().culprits()).containsExactly("s1");

    proofs.put(1, down());
    assertThat(caught())
        .hasMessageContaining("one of s0, s1 gave a wrong result")
        .matches(e -> e.culprits().isEmpty());
  }

  @Test
  void aConflictThatNobodyProvesNamesNobody() {
    start(2, 3);
    lies.put(0, times(3, 3));
    IntStream.range(0, 3).forEach(i -> proofs.put(i, down()));

    assertThat(root(combiner())).isEqualTo(ROOT);
    assertThat(warnings).singleElement().asString().startsWith("one of s0, s2 ");
  }

  @Test
  void aMalformedAnswerOrProofIsWrong() {
    start(2, 2);
    answers.put(0, CompletableFuture.completedFuture(Bytes.utf8("short")));
    assertThat(caught()).hasMessageContaining("s0 gave a malformed result");

    answers.clear();
    lies.put(0, times(2));
    proofs.put(0, CompletableFuture.completedFuture(Bytes.EMPTY));
    assertThat(caught()).hasMessageContaining("s0 gave a malformed proof");
  }

  @Test
  void serversNeverSeeTheValueTwiceOrAsItIs() {
    start(2, 2);
    root(combiner());
    root(combiner());

    assertThat(asked.stream().map(ShareRequest::x).distinct()).hasSize(2).doesNotContain(value());
  }

  @Test
  void aClientWithOtherWitnessesBlamesNobody() {
    start(2, 2);
    SharedPublicKey key = dealer.key();
    BigInteger first = key.witnesses().get(0);
    BigInteger second = key.witnesses().get(1);
    Function<List<BigInteger>, Combiner> with =
        witnesses ->
            new Combiner(
                new SharedPublicKey(key.n(), key.e(), key.g(), witnesses, 2, key.servers()),
                (server, question) -> holders.get(server).answer("client", question),
                timeout,
                warnings::add);

    assertThatThrownBy(() -> root(with.apply(List.of(second, first))))
        .isInstanceOf(PeerException.class)
        .hasMessageContaining("another key");
    assertThatThrownBy(() -> with.apply(List.of(first, first)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("damaged");
  }

  private void start(int threshold, int servers) {
    dealer = Dealer.deal(512, threshold, servers);
    var settings =
        new ShareHolder.Options(folder.resolve("log"), true, Clock.systemUTC(), warnings::add);
    for (int i = 0; i < servers; i++) {
      holders.add(new ShareHolder(dealer.share(i), Set.of("client"), settings));
    }
  }

  private Combiner combiner() {
    return new Combiner(dealer.key(), this::ask, timeout, warnings::add);
  }

  private CompletableFuture<Bytes> ask(int server, Bytes message) {
    try {
      ShareRequest question = ShareRequest.decode(message, dealer.share(server));
      asked.add(question);
      boolean proof = !question.toProve().isEmpty();
      CompletableFuture<Bytes> staged = (proof ? proofs : answers).get(server);
      if (staged != null) {
        return staged;
      }
      Bytes answer = holders.get(server).answer("client", message).join();
      if (!proof && lies.containsKey(server)) {
        BigInteger n = dealer.key().n();
        int count = dealer.share(server).pieces().size();
        List<BigInteger> powers = MessageReader.whole(answer, in -> in.allBelow(count, n));
        answer = new MessageWriter().allBelow(lies.get(server).apply(powers), n).toBytes();
      }
      return CompletableFuture.completedFuture(answer);
    } catch (FormatException e) {
      throw new AssertionError(e);
    }
  }

  /** Multiplies a server's first powers by these. */
  private UnaryOperator<List<BigInteger>> times(int... factors) {
    return powers -> {
      for (int i = 0; i < factors.length; i++) {
        powers.set(i, powers.get(i).multiply(BigInteger.valueOf(factors[i])).mod(dealer.key().n()));
      }
      return powers;
    };
  }

  private BigInteger value() {
    return ROOT.modPow(dealer.key().e(), dealer.key().n());
  }

  private BigInteger root(Combiner combiner) {
    return combiner.root(value());
  }

  private CheatingException caught() {
    return catchThrowableOfType(CheatingException.class, () -> root(combiner()));
  }

  private static CompletableFuture<Bytes> down() {
    return CompletableFuture.failedFuture(new PeerException("is down"));
  }
}
