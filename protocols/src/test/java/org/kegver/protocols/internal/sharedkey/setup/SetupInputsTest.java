package org.kegver.protocols.internal.sharedkey.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Seeded;
import org.kegver.Vectors;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.twoparty.Pairs;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;

/** What a party checks and reads before it meets its peer. */
class SetupInputsTest {
  private static final Instant NOW = Instant.parse("2027-03-01T12:00:00Z");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "carol, CA, 2027-03-01, 730, 57, 3072, --ca takes alpha or bravo",
    "alpha, ' ', 2027-03-01, 730, 57, 3072, the CA's name",
    "alpha, CA, 2027-03-01, 0, 57, 3072, from 1 to 36500 days",
    "alpha, CA, 2027-03-01, 730, 13, 3072, the window factor must be",
    "alpha, CA, 2027-03-01, 730, 57, 2560, --group-bits takes",
    "alpha, CA, 2026-03-01, 365, 57, 3072, would have expired at 2027-03-01T00:00:00Z",
    "alpha, CA, 2207-03-01, 730, 57, 3072, more than 3650 days from now"
  })
  void aTermOutOfRangeIsRefused(
      String ca, String name, String day, int days, int factor, int bits, String cause) {
    Optional<Instant> start = Optional.of(Instant.parse(day + "T00:00:00Z"));

    assertThatThrownBy(
            () ->
                new SetupTerms(Parties.CLUSTER, ca, name, start, days, factor, bits)
                    .requireUsableAt(NOW))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aClusterOfThreeIsRefused() {
    Cluster three = Clusters.of(Parties.BOTH.get(0), Parties.BOTH.get(1), Clusters.server("c"));

    assertThatThrownBy(() -> new SetupTerms(three, "alpha", "CA", Optional.empty(), 1, 57, 2048))
        .hasMessageEndingWith("this one has 3");
  }

  @Test
  void termsAgreeHoweverTheyWereTyped() {
    Optional<Instant> fraction = Optional.of(NOW.plusMillis(500));

    assertThat(new SetupTerms(Parties.CLUSTER, "alpha", "Cafe\u0301 ", fraction, 1, 57, 2048))
        .isEqualTo(
            new SetupTerms(Parties.CLUSTER, "alpha", "Caf\u00e9", Optional.of(NOW), 1, 57, 2048));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "params.pem",
        "params.pem.unconfirmed",
        "ticket-key.pem",
        "ca-statement.pem",
        "witness-statement.pem"
      })
  void anEarlierResultIsNeverOverwritten(String file) throws IOException {
    Files.writeString(folder.resolve(file), "earlier");

    assertThatThrownBy(new SetupOutput(folder)::requireRoom)
        .hasMessageContaining(file + ": it exists already");
    assertThatThrownBy(new SetupOutput(folder.resolve(file))::requireRoom)
        .hasMessageEndingWith("--out must be a folder");
    assertThatThrownBy(new SetupOutput(folder.resolve(file).resolve("below"))::requireRoom)
        .hasMessageContaining("cannot be made a folder");
  }

  @Test
  void ownParametersAreUsedOnlyIfTheyWereMadeHere() throws IOException {
    Parameters given = Pairs.parameters(0);
    Files.writeString(folder.resolve("own-params.pem"), given.pem());

    assertThatThrownBy(this::ownParameters)
        .hasMessageContainingAll("setups.jsonl is missing", "restore it", "too few runs");
    log().madeOwn(Pairs.parameters(1));
    assertThatThrownBy(this::ownParameters).hasMessageContaining("did not make it in this folder");
    log().madeOwn(given);
    assertThat(ownParameters()).isEqualTo(given);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16"})
  void theFrozenRecordIsCountedByNameOrByCertificate(String charset) throws IOException {
    String frozen = new String(Vectors.resource("/samples/setup-v1/setups.jsonl"), UTF_8);
    Files.writeString(log().file(), frozen.replace("\n", "\r\n"), Charset.forName(charset));
    Files.write(
        folder.resolve("own-params.pem"), Vectors.resource("/samples/setup-v1/own-params.pem"));
    PartyCertificate ca = PartyCertificate.read(Vectors.resource("/samples/setup-v1/ca.crt"));

    assertThat(ownParameters().name()).isEqualTo("witness");
    assertThat(log().runs(ca)).isEqualTo(3);
    assertThat(log().runs(Clusters.server("CA").certificate())).isEqualTo(3);
    assertThat(log().runs(new PartyCertificate(ca.der(), ca.x509(), "renamed", ca.address())))
        .isEqualTo(3);
    assertThat(log().runs(Clusters.server("another").certificate())).isZero();
  }

  private Parameters ownParameters() {
    return log().ownParameters("bravo", Seeded.random("own"), status -> {});
  }

  private SetupLog log() {
    return new SetupLog(new SharedKeyFolder(folder), Clock.systemUTC());
  }
}
