package org.kegver.protocols.internal.sharedkey.ceremony;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Parameters;
import org.kegver.Vectors;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.twoparty.Pairs;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.sibling.base.Bytes;

/** Whole generations by two servers, honest and not. */
@Tag("slow")
class TwoPartyTest {
  private final Servers servers = new Servers(2, 2, 512);

  @Test
  void semiHonestSharesAddUpToAnRsaKey() {
    servers.terms = server -> new KeygenTerms(Bytes.EMPTY, 1024, 2, true, Optional.empty());

    assertThat(servers.generate()).allMatch(ending -> ending.failure() == null);
    servers.assertKeyIsSound();
  }

  @Test
  void neitherCanSwitchTheChecksOffAlone() {
    servers.terms = server -> new KeygenTerms(Bytes.EMPTY, 512, 2, server == 1, Optional.empty());

    assertThat(servers.generate().get(0).failure())
        .hasMessageStartingWith(
            "bravo has the setting of --semi-honest \"on\", but this server has \"off\"");
    servers.assertNothingIsKept();
  }

  /** The version is the first text of the greeting, after the frame's header and its length. */
  @Test
  void aPeerOfTheFirstProtocolVersionIsRefused() {
    servers.wire =
        (sender, receiver, number, m) ->
            List.of(
                sender == 1 && number == 0
                    ? Bytes.concat(
                        List.of(m.slice(0, 42), Bytes.utf8("1"), m.slice(43, m.length())))
                    : m);

    assertThat(servers.generate().get(0).failure())
        .hasMessageStartingWith("bravo has the protocol version \"1\", but this server has \"2\"");
    servers.assertNothingIsKept();
  }

  @ParameterizedTest
  @CsvSource({
    "0, check of the transfers, 20, the choices in a batch of oblivious transfers are inconsistent",
    "0, masked factors, -1, the modulus is not the product of the shared factors",
    "0, check of the product, -1, its proof that it used one pair of shares",
    "1, check of the product, -1, its proof that it used one pair of shares",
    "1, full test, -1, 'the modulus passed the first biprimality test, and fails the full one'",
    "1, pieces of d, -1, the trial signature does not verify"
  })
  void aLiarIsNamedWithTheCheck(int liar, String step, int index, String check) {
    lie(liar, step, i -> true, Liar.flip(index));

    assertNamed(liar, check);
  }

  @Test
  void aFalseZeroInTheSieveIsCaught() {
    lie(1, "sieve", i -> true, message -> Bytes.of(new byte[message.length()]));

    assertNamed(1, "the sieve gave a false zero");
  }

  /**
   * A rehearsal with the same coins shows the cheater what to say, which the exchange otherwise
   * hides.
   */
  @Test
  void aCompositeThatIsPassedThroughTheFirstTestIsCaught() {
    Bytes honestAnswer = rehearse(0, "first test");
    lie(1, "first test", i -> i == 0, message -> honestAnswer);

    assertNamed(1, "the modulus passed the first biprimality test, and fails the full one");
  }

  @ParameterizedTest
  @CsvSource({
    "0, transfers, the choices in a batch of oblivious transfers are inconsistent",
    "1, proof of the product, its proof that it used one pair of shares"
  })
  void aMessageFromAnotherRunIsCaught(int liar, String step, String check) {
    Bytes old = rehearse(liar, step);
    servers.seed = "another";
    lie(liar, step, i -> i == 0, message -> old);

    assertNamed(liar, check);
  }

  /** This is the bias that the documentation admits. */
  @Test
  void wrongCorrectionsSpoilTheirCandidatesAndNoMore() {
    // The second batch of corrections is for the further primes of the first 128 candidates.
    lie(1, "corrections", i -> i == 1, message -> Bytes.of(new byte[message.length()]));

    assertThat(servers.generate().get(0).value().candidates()).isGreaterThan(128);
    servers.assertKeyIsSound();
  }

  @Test
  void aServerThatSpoilsEveryCandidateIsNamedAtTheCap() {
    lie(1, "moduli", i -> true, message -> Bytes.of(new byte[message.length()]));

    assertNamed(1, "no key came of 14,336 candidates");
  }

  @Test
  void parametersThatDoNotHideAreRefused() {
    Parameters revealing = Parameters.read(Vectors.file("params-not-hiding.pem"));
    servers.parameters = server -> server == 1 ? revealing : Pairs.parameters(0);

    assertNamed(1, "its parameters could reveal what is committed under them");
  }

  @Test
  void theOtherPartysParametersCannotServeAsOnesOwn() {
    servers.parameters = server -> Pairs.parameters(0);

    assertThat(servers.generate().get(0).failure())
        .hasMessageStartingWith("bravo has the same parameters");
    servers.assertNothingIsKept();
  }

  private void lie(int liar, String step, IntPredicate occasions, UnaryOperator<Bytes> change) {
    servers.conduct =
        (server, honest) -> server == liar ? new Liar(honest, step, occasions, change) : honest;
  }

  /** What the server first says at that step, in a run that then breaks off. */
  private Bytes rehearse(int server, String step) {
    List<Bytes> said = new ArrayList<>();
    lie(
        server,
        step,
        i -> true,
        message -> {
          said.add(message);
          throw new IllegalStateException("enough");
        });
    servers.generate();
    return said.get(0);
  }

  private void assertNamed(int liar, String check) {
    String name = List.of("alpha", "bravo").get(liar);
    assertThat(servers.generate().get(1 - liar).failure())
        .isInstanceOfSatisfying(
            CheatingException.class,
            failure -> assertThat(failure.culprits()).containsExactly(name))
        .hasMessageStartingWith(name + " cheated: " + check);
    servers.assertNothingIsKept();
  }
}
