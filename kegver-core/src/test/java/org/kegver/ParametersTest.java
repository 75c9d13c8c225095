package org.kegver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.internal.codec.TrapdoorFields;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.Trapdoor;

/** Sections 3 and 4, for parameters. */
class ParametersTest {
  private static final Bytes DER = Edits.der(TestCa.paramsPem());
  private static final Bytes TRAPDOOR = Edits.der(TestCa.sample("trapdoor.pem"));
  private static final BigInteger N = TestCa.parameters().group().modulus();

  @Test
  @Tag("slow")
  void newSetupServesAProverAnIssuerAndAVerifier() throws Exception {
    List<Integer> found = new ArrayList<>();
    Parameters.Created created =
        Parameters.setup("Zertifizierungsstelle für Tests")
            .groupBits(2048)
            .days(1)
            .windowFactor(14)
            .clock(Vectors.CLOCK)
            .random(Seeded.random("setup"))
            .progress((tested, primes) -> found.add(primes))
            .run();
    Parameters parameters = read(Edits.der(created.parameters().pem()));
    Prover.Pending pending =
        Prover.of(parameters).withClock(Vectors.CLOCK).withRandom(Seeded.random("user")).commit();
    Ticket ticket =
        Ticket.Issuer.of(parameters, created.ticketKeyPem().getBytes(UTF_8))
            .withClock(Vectors.CLOCK)
            .issue(pending.ticketRequest(), 0, binding -> true)
            .orElseThrow();
    Trapdoor trapdoor = TrapdoorFields.decode(Edits.der(created.trapdoorPem())).trapdoor();

    assertThat(parameters).isEqualTo(created.parameters());
    assertThat(parameters.groupBits()).isEqualTo(2048);
    assertThat(parameters.windowFactor()).isEqualTo(14);
    assertThat(parameters.notAfter()).isEqualTo(parameters.notBefore().plus(Duration.ofDays(1)));
    assertThat(found).isSorted().endsWith(2);
    assertThat(parameters.group().h().modPow(trapdoor.order(), parameters.group().modulus()))
        .isEqualTo(ONE);
    assertVerdict(
        Verifier.of(parameters).at(Vectors.TIME).verify(pending.finish(ticket).request()),
        Verdict.OK);
  }

  @Test
  void setupRefusesChoicesOutOfRange() {
    Parameters.Setup setup = Parameters.setup("Example CA");

    List.of(2046, 2049, 4098).forEach(bits -> assertRefused(() -> setup.groupBits(bits), "bits"));
    List.of(0, 36_501).forEach(days -> assertRefused(() -> setup.days(days), "days"));
    List.of(13, 58).forEach(factor -> assertRefused(() -> setup.windowFactor(factor), "14 to 57"));
    List.of("", " ", "a\nb", "a".repeat(201))
        .forEach(name -> assertRefused(() -> Parameters.setup(name), "the CA's name"));
  }

  @Test
  void evenModulusWithGeneratorsCoprimeToIt() {
    assertRefused(() -> read(withGroup(TWO.pow(2047), 3)), "not odd");
  }

  @Test
  void modulusOf2048To4096BitsOnly() {
    assertRefused(() -> read(withGroup(TWO.pow(2046).add(ONE), 2)), "2047 bits");
    assertThat(read(withGroup(TWO.pow(2047).add(ONE), 2)).groupBits()).isEqualTo(2048);
    assertThat(read(withGroup(TWO.pow(4095).add(ONE), 2)).groupBits()).isEqualTo(4096);
    assertRefused(() -> read(withGroup(TWO.pow(4096).add(ONE), 2)), "4097 bits");
    assertRefused(() -> read(withGroup(N.negate(), 2)), "positive");
  }

  static Stream<String> generators() {
    return Stream.concat(Stream.of("0.6"), IntStream.range(0, 12).mapToObj(i -> "0.7." + i));
  }

  @ParameterizedTest
  @MethodSource("generators")
  void generatorOutOfRangeOrSharingAFactor(String path) {
    for (BigInteger unit : List.of(TWO.negate(), ONE, N.subtract(ONE), N.add(TWO))) {
      assertRefused(() -> with(path, integer(unit)), "out of range");
    }
    assertRefused(() -> with(path, Edits.at(TRAPDOOR, "2")), "shares a factor");
    assertThatCode(() -> with(path, integer(TWO))).doesNotThrowAnyException();
    assertThatCode(() -> with(path, integer(N.subtract(TWO)))).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.1.0", "1.1.127"})
  void setupResponseOutOfRangeWithTrueEquations(String path) throws Exception {
    BigInteger order = TrapdoorFields.decode(TRAPDOOR).trapdoor().order();
    BigInteger honest = Edits.integerAt(DER, path);

    assertThatCode(() -> Prover.of(with(path, integer(honest.add(order)))))
        .doesNotThrowAnyException();
    for (BigInteger shift : List.of(order.negate(), order.shiftLeft(3))) {
      assertRefused(() -> Prover.of(with(path, integer(honest.add(shift)))), "out of range");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.1", "0.7.11", "1.1.127"})
  void setupProofCoversTheBodyAndItsLastRound(String path) {
    Parameters changed = read(Edits.change(DER, path, Edits::flipLastBit));

    assertRefused(() -> Prover.of(changed), "equations do not hold");
    // A check that failed is not remembered as done.
    assertRefused(() -> Prover.of(changed), "equations do not hold");
  }

  @Test
  void nameHas1To200CharactersHoweverManyBytes() {
    assertThat(with("0.1", utf8("a")).name()).isEqualTo("a");
    assertThat(with("0.1", utf8("𠮷".repeat(200))).name()).hasSize(400);
    assertRefused(() -> with("0.1", utf8("")), "0 characters");
    assertRefused(() -> with("0.1", utf8("a".repeat(201))), "201 characters");
  }

  @Test
  void versionAndWindowFactorAreInRange() {
    assertRefused(() -> with("0.0", integer(2)), "its version is 2");
    assertRefused(() -> with("0.4", integer(13)), "not 14 to 57");
    assertRefused(() -> with("0.4", integer(58)), "not 14 to 57");
  }

  private static Bytes withGroup(BigInteger modulus, int generator) {
    Bytes der = Edits.replace(DER, "0.5", integer(modulus));
    for (String path : generators().toList()) {
      der = Edits.replace(der, path, integer(generator));
    }
    return der;
  }

  private static Parameters with(String path, Bytes value) {
    return read(Edits.replace(DER, path, value));
  }

  private static Parameters read(Bytes der) {
    return Parameters.read(der.toArray());
  }
}
