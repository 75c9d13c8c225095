package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;

/** Every SIZE and range of section 3. */
class ShapeTest {
  private static final Forger FORGER = Forger.RSA_ONLINE;

  @Test
  void transcriptWithAFieldOfAnotherSize() {
    for (Bytes forged : resized(FORGER.transcript(), Set.of("4.0.2.1"))) {
      assertVerdict(FORGER.verifyTranscript(forged), Verdict.MALFORMED_TRANSCRIPT);
    }
  }

  @Test
  void parametersWithAFieldOfAnotherSize() {
    for (Bytes forged : resized(Edits.der(TestCa.paramsPem()), Set.of())) {
      assertRefused(() -> Parameters.read(forged.toArray()), "not readable");
    }
  }

  @Test
  void ticketWithAFieldOfAnotherSize() {
    for (Bytes forged : resized(Edits.der(TestCa.sample("ticket.pem")), Set.of())) {
      assertRefused(() -> Ticket.read(FileKind.TICKET.pem(forged).getBytes(UTF_8)), "not readable");
    }
  }

  @Test
  void ticketRequestWithAFieldOfAnotherSizeOrValue() {
    Bytes der = Edits.der(TestCa.sample("ticket-request.pem"));
    List<Bytes> all = new ArrayList<>(resized(der, Set.of("4", "5")));
    all.add(Edits.replace(der, "0", integer(2)));
    all.add(Edits.replace(der, "2", utf8("rsa-1024")));
    all.add(Edits.replace(der, "2", utf8("RSA-2048")));

    for (Bytes forged : all) {
      assertThatThrownBy(() -> Ticket.Request.read(forged.toArray()))
          .isInstanceOf(InputException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 1L << 31, (1L << 32) + Forger.ATTEMPT})
  void attemptOutOfRange(long attempt) {
    assertVerdict(
        FORGER.verifyWith("3.0.0.3", integer(attempt)), Verdict.MALFORMED_TRANSCRIPT, "attempt");
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0, 2, (1L << 32) + 1})
  void otherVersionWhateverFollowsIt(long version) {
    assertVerdict(FORGER.verifyTranscript(sequence(integer(version))), Verdict.UNSUPPORTED_VERSION);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3000", "020102", "30020500", "3103020102"})
  void statementThatDoesNotBeginWithAVersion(String hex) {
    assertVerdict(FORGER.verifyTranscript(Bytes.fromHex(hex)), Verdict.MALFORMED_TRANSCRIPT);
  }

  @Test
  void integerWithALeadingZeroInEachPosition() {
    for (String path : Edits.paths(FORGER.transcript(), Tag.INTEGER)) {
      Bytes value = Edits.content(Edits.at(FORGER.transcript(), path));
      Bytes padded = element(Tag.INTEGER, Bytes.fromHex("00" + value.hex()));

      assertVerdict(FORGER.verifyWith(path, padded), Verdict.MALFORMED_TRANSCRIPT, "not in DER");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "4"})
  void secondValueInsideAnExplicitTag(String path) {
    assertVerdict(
        FORGER.verifyTranscript(Edits.append(FORGER.transcript(), path, integer(0))),
        Verdict.MALFORMED_TRANSCRIPT);
  }

  @Test
  void listsOfTheBundleAreNotEmpty() {
    Bytes info = FORGER.info();

    assertVerdict(
        FORGER.verifyInfo(Edits.remove(info, Forger.BUNDLE + ".0.0")),
        Verdict.MALFORMED_TRANSCRIPT);
    assertVerdict(
        FORGER.verifyInfo(Edits.append(info, Forger.BUNDLE, sequence())),
        Verdict.MALFORMED_TRANSCRIPT);
    assertVerdict(
        FORGER.verifyInfo(Edits.append(info, Forger.BUNDLE, sequence(integer(0)))), Verdict.OK);
  }

  @ParameterizedTest
  @CsvSource({
    "3, 3.1, MALFORMED_TRANSCRIPT",
    "3.0.1, 3.0.1.0, MALFORMED_REQUEST",
    "3.0.1.0, 3.0.1.0.0, MALFORMED_REQUEST"
  })
  void attestationOrExtensionListOrNamesTwice(String list, String item, Verdict verdict) {
    Bytes twice = Edits.append(FORGER.info(), list, Edits.at(FORGER.info(), item));

    assertVerdict(FORGER.verifyInfo(twice), verdict, "more than one");
  }

  /** Each SEQUENCE a field longer and shorter, and each OCTET STRING of a set size a byte so. */
  private static List<Bytes> resized(Bytes der, Set<String> ofAnySize) {
    List<Bytes> all = new ArrayList<>();
    for (String path : Edits.paths(der, Tag.SEQUENCE)) {
      all.add(Edits.append(der, path, integer(1)));
      all.add(Edits.remove(der, path.isEmpty() ? "0" : path + ".0"));
    }
    for (String path : Edits.paths(der, Tag.OCTET_STRING)) {
      if (!ofAnySize.contains(path)) {
        all.add(Edits.append(der, path, Bytes.fromHex("01")));
        all.add(Edits.change(der, path, Edits::dropLastByte));
      }
    }
    return all;
  }
}
