package org.kegver.protocols.internal.sharedkey.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.kegver.protocols.internal.sharedkey.twoparty.Pairs;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.protocol.NewTicketKey;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.SetupStatement.Role;

class StatementExchangeTest {
  private static final Parameters PARAMETERS = Pairs.parameters(0);
  private static final PartyIdentity CA = Parties.BOTH.get(0);
  private static final PartyIdentity WITNESS = Parties.BOTH.get(1);
  private static final String OF_CA = "statement of the CA";
  private static final String OF_WITNESS = "statement of the witness";
  private static final UnaryOperator<Bytes> LEAVE =
      message -> {
        throw new IllegalStateException("killed");
      };

  @TempDir Path ca;
  @TempDir Path witness;

  static Stream<Arguments> forgeries() {
    return Stream.of(Role.values()).flatMap(StatementExchangeTest::forgeriesBy);
  }

  private static Stream<Arguments> forgeriesBy(Role liar) {
    Role other = liar == Role.CA ? Role.WITNESS : Role.CA;
    PartyIdentity stranger = Clusters.server("stranger");
    Instant now = Instant.now();
    Instant early = Instant.parse("2020-01-01T00:00:00Z");
    Bytes sound = signed(PARAMETERS, CA, WITNESS, liar, now);
    return Stream.of(
        Arguments.of(liar, "is malformed", Liar.flip(-1).apply(sound)),
        Arguments.of(
            liar, "is for other parameters", signed(Pairs.parameters(1), CA, WITNESS, liar, now)),
        Arguments.of(liar, "names another CA", signed(PARAMETERS, stranger, WITNESS, liar, now)),
        Arguments.of(liar, "names another witness", signed(PARAMETERS, CA, stranger, liar, now)),
        Arguments.of(liar, "is not its own", signed(PARAMETERS, CA, WITNESS, other, now)),
        Arguments.of(liar, "is dated " + early, signed(PARAMETERS, CA, WITNESS, liar, early)),
        Arguments.of(
            liar, "is dated", signed(PARAMETERS, CA, WITNESS, liar, now.plus(Duration.ofDays(1)))));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("forgeries")
  void aFalseStatementLeavesNoParameters(Role liar, String check, Bytes forged) {
    int cheater = liar == Role.CA ? 0 : 1;

    var endings = exchange(lying(cheater, cheater == 0 ? OF_CA : OF_WITNESS, sound -> forged));

    assertThat(endings.get(1 - cheater).failure())
        .isInstanceOf(Deviation.class)
        .hasMessageContaining(check);
    if (liar == Role.CA) {
      assertThat(witness).isEmptyDirectory();
    } else {
      assertThat(ca.toFile().list()).containsOnly("ticket-key.pem", "ca-statement.pem");
    }
  }

  @Test
  void aCaThatCannotStoreItsTicketKeyGetsNoSignature() throws IOException {
    Files.writeString(ca.resolve("ticket-key.pem"), "an earlier key");

    var endings = exchange((party, honest) -> honest);

    assertThat(endings.get(0).failure()).isInstanceOf(InputException.class);
    assertThat(endings.get(1).failure()).isInstanceOf(PeerException.class);
    assertThat(ca.resolve("ticket-key.pem")).hasContent("an earlier key");
    assertThat(witness).isEmptyDirectory();
  }

  @Test
  void aWitnessThatCannotStoreSendsNoStatement() throws IOException {
    Files.createDirectory(witness.resolve("witness-statement.pem"));

    assertThat(exchange((party, honest) -> honest).get(0).failure())
        .isInstanceOf(PeerException.class);
    assertThat(ca.resolve("witness-statement.pem")).doesNotExist();
    assertThat(ca.resolve("params.pem")).doesNotExist();
    assertThat(witness.resolve("params.pem")).doesNotExist();
  }

  @Test
  void ifTheWitnessStopsAfterSigningTheCaCanFinishByHand() throws Exception {
    var endings = exchange(lying(1, OF_WITNESS, LEAVE));

    assertThat(endings.get(0).failure())
        .isInstanceOf(PeerException.class)
        .hasMessageContainingAll("bravo closed", "copy its witness-statement.pem");
    assertThat(ca.toFile().list())
        .containsOnly("ticket-key.pem", "ca-statement.pem", "params.pem.unconfirmed");
    assertThat(ca.resolve("params.pem.unconfirmed"))
        .hasSameBinaryContentAs(witness.resolve("params.pem"));
    SetupStatement.requirePair(
        PARAMETERS.fingerprint(),
        SetupStatement.read(Files.readAllBytes(ca.resolve("ca-statement.pem"))),
        SetupStatement.read(Files.readAllBytes(witness.resolve("witness-statement.pem"))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWitnessWithoutAReceiptSaysWhatTheCaMayLack(boolean leaves) {
    var endings = exchange(lying(0, "receipt for the statement", leaves ? LEAVE : Liar.flip(0)));

    assertThat(endings.get(1).failure())
        .isInstanceOf(PeerException.class)
        .hasMessageContainingAll("are complete", "alpha did not confirm");
    assertThat(witness.resolve("params.pem")).exists();
  }

  @Test
  void aCaThatHasBothStatementsNeedsNothingMore() {
    assertThat(exchange(lying(1, "receipt for the statement", LEAVE)).get(0).failure()).isNull();
    assertThat(ca.resolve("params.pem")).hasContent(PARAMETERS.pem());
  }

  private static BiFunction<Integer, Conversation, Conversation> lying(
      int liar, String step, UnaryOperator<Bytes> change) {
    return (party, honest) -> party == liar ? new Liar(honest, step, i -> true, change) : honest;
  }

  private List<Ending<StatementExchange.Statements>> exchange(
      BiFunction<Integer, Conversation, Conversation> conduct) {
    return Runs.endings(
        2,
        conduct,
        run -> {
          StatementExchange step =
              new StatementExchange(
                  run,
                  Parties.TERMS,
                  PARAMETERS,
                  Parties.BOTH.get(run.self()).key(),
                  Clock.systemUTC(),
                  new SetupOutput(run.self() == 0 ? ca : witness));
          return run.self() == 0
              ? step.asCa(NewTicketKey.generate(Seeded.random("ticket key")), () -> 1)
              : step.asWitness(() -> 1);
        });
  }

  private static Bytes signed(
      Parameters parameters, PartyIdentity ca, PartyIdentity witness, Role signer, Instant time) {
    return FormatException.asInput(
            () ->
                SetupStatement.sign(
                    parameters.fingerprint(),
                    Certificate.decode(ca.certificate().der()),
                    Certificate.decode(witness.certificate().der()),
                    signer,
                    time,
                    1,
                    (signer == Role.CA ? ca : witness).key()))
        .encoded();
  }
}
