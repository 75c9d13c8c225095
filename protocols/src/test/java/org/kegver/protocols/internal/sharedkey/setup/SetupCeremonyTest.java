package org.kegver.protocols.internal.sharedkey.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.Parameters;
import org.kegver.Seeded;
import org.kegver.Ticket;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.ceremony.Greeting;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.keygen.KeygenResult;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.setup.SetupCeremony.Witnessed;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.setup.SetupStatement;

/** Whole ceremonies in memory, on a given modulus. */
class SetupCeremonyTest {
  private static final Instant NOW = Instant.parse("2027-03-01T12:00:00Z");
  private static final Optional<Instant> AT_ONCE = Optional.empty();
  private static final String NAME = "Example CA";

  private final List<SetupTerms> terms = new ArrayList<>(List.of(Parties.TERMS, Parties.TERMS));
  private final List<Instant> times = new ArrayList<>(List.of(NOW, NOW));
  private BiFunction<Integer, Conversation, Conversation> conduct = (party, honest) -> honest;
  private Function<Run, BigInteger> search = run -> Parties.modulus(2048);
  private int held;

  @TempDir Path root;

  @Test
  void bothKeepTheParametersAndStatementsAndOnlyTheCaItsTicketKey() throws Exception {
    times.set(0, NOW.plusSeconds(300));

    Witnessed result = hold().get(0).value().result();

    Parameters parameters = result.parameters();
    assertThat(parameters.name()).isEqualTo(NAME);
    assertThat(parameters.notBefore()).isEqualTo("2027-03-01T11:55:00Z");
    assertThat(parameters.notAfter()).isEqualTo("2029-02-28T11:55:00Z");
    SetupStatement.requirePair(parameters.fingerprint(), result.ofCa(), result.ofWitness());
    assertThat(out(0).toFile().list()).hasSize(4);
    assertThat(out(1).toFile().list()).hasSize(3);
    for (int party = 0; party < 2; party++) {
      assertThat(out(party).resolve("params.pem")).hasContent(parameters.pem());
      assertThat(out(party).resolve("ca-statement.pem")).hasContent(result.ofCa().pem());
      assertThat(out(party).resolve("witness-statement.pem")).hasContent(result.ofWitness().pem());
    }
    // An issuer takes only the key that the parameters name.
    assertThat(Ticket.Issuer.of(parameters, Files.readAllBytes(out(0).resolve("ticket-key.pem"))))
        .isNotNull();
  }

  @Test
  void anAbandonedRunCountsInTheNextCeremonyUnderOtherTermsAndRoles() {
    search =
        run -> {
          assertThat(log(run.self()).file()).content().contains(run.id().hex());
          throw new IllegalStateException("I do not like these candidates");
        };
    assertThat(hold()).allMatch(ending -> ending.failure() instanceof IllegalStateException);
    assertNoResults();

    search = run -> Parties.modulus(2048);
    Instant later = Instant.parse("2028-01-01T00:00:00Z");
    String longest = "\uD835\uDD38".repeat(200);
    terms.replaceAll(
        old -> new SetupTerms(Parties.CLUSTER, "bravo", longest, Optional.of(later), 1, 14, 2048));
    Witnessed result = hold().get(0).value().result();

    assertThat(List.of(result.ofCa().runs(), result.ofWitness().runs())).containsOnly(2);
    assertThat(result.parameters())
        .extracting(
            Parameters::name, Parameters::notBefore, Parameters::notAfter, Parameters::windowFactor)
        .containsExactly(longest, later, later.plus(Duration.ofDays(1)), 14);
    assertThat(out(1).resolve("ticket-key.pem")).exists();
    assertThat(out(0).resolve("ticket-key.pem")).doesNotExist();
  }

  static Stream<Arguments> otherTerms() {
    Cluster same = Parties.CLUSTER;
    Cluster other = Clusters.of(Clusters.server("alpha"), Parties.BOTH.get(1));
    return Stream.of(
        Arguments.of(
            "cluster fingerprint", new SetupTerms(other, "alpha", NAME, AT_ONCE, 730, 57, 2048)),
        Arguments.of("--ca \"bravo\"", new SetupTerms(same, "bravo", NAME, AT_ONCE, 730, 57, 2048)),
        Arguments.of(
            "--name \"Other\"", new SetupTerms(same, "alpha", "Other", AT_ONCE, 730, 57, 2048)),
        Arguments.of(
            "--not-before \"" + NOW,
            new SetupTerms(same, "alpha", NAME, Optional.of(NOW), 730, 57, 2048)),
        Arguments.of("--days \"365\"", new SetupTerms(same, "alpha", NAME, AT_ONCE, 365, 57, 2048)),
        Arguments.of(
            "--window-factor \"14\"", new SetupTerms(same, "alpha", NAME, AT_ONCE, 730, 14, 2048)),
        Arguments.of(
            "--group-bits \"3072\"", new SetupTerms(same, "alpha", NAME, AT_ONCE, 730, 57, 3072)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("otherTerms")
  void aDifferingTermIsNamedAndNoRunBegins(String named, SetupTerms ofBravo) {
    terms.set(1, ofBravo);

    var endings = hold();

    assertThat(endings.get(0).failure())
        .isInstanceOf(PeerException.class)
        .hasMessageStartingWith("bravo has the ")
        .hasMessageContaining(named);
    assertThat(endings.get(1).failure()).hasMessageStartingWith("alpha has the ");
    assertThat(log(0).file()).doesNotExist();
  }

  @Test
  void clocksThatDifferAreNamed() {
    times.set(1, NOW.minusSeconds(301));

    assertThat(hold().get(0).failure())
        .isInstanceOf(PeerException.class)
        .hasMessageStartingWith("the clock of bravo says 2027-03-01T11:54:59Z");
  }

  @Test
  void aCaWithAShortTicketKeyIsNamed() {
    Bytes proposal =
        new MessageWriter()
            .signed(BigInteger.valueOf(NOW.getEpochSecond()), 36)
            .bytes(Bytes.of(new byte[31]))
            .toBytes();

    List<Ending<Object>> endings =
        new MemoryNetwork(2, MemoryNetwork.Wire.FAITHFUL)
            .run(
                channel ->
                    channel.self() == 1
                        ? attend(channel)
                        : Greeting.hold(
                            new FramedLink(channel, Duration.ofMinutes(1)),
                            Parties.TERMS,
                            proposal,
                            MessageReader::rest,
                            Seeded.random("greeting")));

    assertThat(endings.get(1).failure())
        .hasMessage("alpha sent a greeting whose ticket key does not fit its role");
  }

  @Test
  void aCheaterIsNamedAndNothingIsKept() {
    conduct =
        (party, honest) ->
            party == 0
                ? new Liar(honest, "responses of the setup proof", i -> true, Liar.flip(-1))
                : honest;

    assertThat(hold().get(1).failure())
        .isInstanceOfSatisfying(
            CheatingException.class, e -> assertThat(e.culprits()).containsExactly("alpha"));
    assertNoResults();
  }

  @Test
  void aPartyThatCannotRecordTheRunDoesNotBegin() throws IOException {
    Files.createDirectories(log(1).file());
    AtomicBoolean began = new AtomicBoolean();
    search =
        run -> {
          began.compareAndSet(false, run.self() == 1);
          return Parties.modulus(2048);
        };

    assertThat(hold().get(1).failure()).hasMessageContaining("setups.jsonl: cannot be written");
    assertThat(began).isFalse();
    assertNoResults();
  }

  @Test
  void aWitnessWhoseRecordIsReplacedDuringTheRunDoesNotSign() {
    search =
        run -> {
          if (run.self() == 1) {
            assertThat(log(1).file().toFile().delete()).isTrue();
            log(1).started(run.id(), Clusters.server("other").certificate());
          }
          return Parties.modulus(2048);
        };

    assertThat(hold().get(1).failure())
        .hasMessageEndingWith("it has lost runs during the ceremony");
    assertThat(out(1)).isEmptyDirectory();
  }

  private void assertNoResults() {
    assertThat(out(0)).isEmptyDirectory();
    assertThat(out(1)).isEmptyDirectory();
  }

  private List<Ending<Ceremony.Outcome<Witnessed>>> hold() {
    held++;
    return new MemoryNetwork(2, MemoryNetwork.Wire.FAITHFUL).run(this::attend);
  }

  private Ceremony.Outcome<Witnessed> attend(Channel channel) {
    int self = channel.self();
    SetupOutput output = new SetupOutput(out(self));
    output.requireRoom();
    return new SetupCeremony(
            channel,
            terms.get(self),
            new Ceremony.Options(
                1,
                Duration.ofMinutes(1),
                Seeded.random(held + " " + self),
                status -> {},
                Optional.empty()),
            new SetupCeremony.Party(Parties.BOTH.get(self).key(), clock(self), log(self), output),
            honest -> conduct.apply(self, honest))
        .hold(run -> new KeygenResult<>(search.apply(run), 1));
  }

  private Path out(int party) {
    return root.resolve("out-" + party);
  }

  private SetupLog log(int party) {
    return new SetupLog(new SharedKeyFolder(root.resolve("party-" + party)), clock(party));
  }

  private Clock clock(int party) {
    return Clock.fixed(times.get(party), ZoneOffset.UTC);
  }
}
