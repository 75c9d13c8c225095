package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Tag;

/** Requests as real tools build them, beside the one form that we write. */
class RequestFormsTest {
  private static final Forger FORGER = Forger.EC;
  private static final String NAMES = Forger.ATTRIBUTES + ".0.1.0.0";

  @Test
  void attributesOutOfDerOrder() {
    Bytes first = Edits.at(FORGER.info(), "3.0");

    assertVerdict(
        FORGER.verifyInfo(Edits.append(Edits.remove(FORGER.info(), "3.0"), "3", first)),
        Verdict.OK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"010100", "0101ff", "010101"})
  void criticalFlagWrittenOut(String flag) {
    Bytes info =
        Edits.change(FORGER.info(), NAMES + ".1", value -> Bytes.fromHex(flag + value.hex()));

    assertVerdict(FORGER.verifyInfo(info), Verdict.OK);
  }

  @Test
  void longLengthOutsideTheTranscript() {
    assertVerdict(
        FORGER.verifyInfo(Edits.replace(FORGER.info(), "0", Bytes.fromHex("02810100"))),
        Verdict.OK);
  }

  @Test
  void attributesLeftOut() {
    assertVerdict(
        FORGER.verifyInfo(Edits.remove(FORGER.info(), Forger.ATTRIBUTES)), Verdict.NO_TRANSCRIPT);
  }

  @Test
  void otherRequestVersionIsNamed() {
    assertVerdict(
        FORGER.verifyInfo(Edits.replace(FORGER.info(), "0", integer(2))),
        Verdict.MALFORMED_REQUEST,
        "version field is 2");
  }

  @Test
  void markupAndControlCharactersInNamesStayText() {
    Bytes names = sequence(element(Tag.primitive(2), Bytes.utf8("a\n\u001b[2J")));
    Bytes info = Edits.replace(FORGER.info(), "1.0.0.1", utf8("<b>,=1+1\n\u001b[2J"));
    Report report = FORGER.verifyInfo(Edits.replace(info, NAMES + ".1", octets(names)));

    assertThat(report.subject()).contains("CN=\\<b\\>\\,=1\\+1\\0A\\1B[2J");
    assertThat(report.names()).containsExactly("DNS:" + Text.printable("a\n\u001b[2J"));
  }

  @Test
  void base64urlAsAcmeSendsIt() {
    byte[] request = Forger.RSA.request().toArray();
    String bare = Base64.getUrlEncoder().withoutPadding().encodeToString(request);

    assertThat(bare).contains("-", "_");
    for (String text :
        List.of(bare, '"' + bare + "\"\r\n", Base64.getUrlEncoder().encodeToString(request))) {
      assertVerdict(TestCa.verifier().verify(text.getBytes(UTF_8)), Verdict.OK);
    }
    assertVerdict(
        TestCa.verifier().verify(bare.replace('_', '/').getBytes(UTF_8)),
        Verdict.MALFORMED_REQUEST);
  }

  @Test
  void anotherVendorsStatementMayHaveFurtherFieldsButOursMayNot() {
    String statements = Forger.BUNDLE + ".0";
    Bytes hint = element(Tag.IA5_STRING, Bytes.utf8("verifier.example.org"));
    Bytes other = DerWriter.oid("2.999");
    Bytes hinted = Edits.append(FORGER.info(), statements, sequence(other, integer(1), hint));

    assertVerdict(FORGER.verifyInfo(hinted), Verdict.OK);
    assertVerdict(
        FORGER.verifyInfo(Edits.remove(hinted, statements + ".0")), Verdict.NO_TRANSCRIPT);
    assertVerdict(
        TestCa.verifier().withStrictStatements().verify(FORGER.key().sign(hinted).toArray()),
        Verdict.MALFORMED_TRANSCRIPT);
    for (Bytes malformed :
        List.of(
            Edits.append(FORGER.info(), statements + ".0", hint),
            Edits.append(FORGER.info(), statements, sequence(other)),
            Edits.append(hinted, statements + ".1", Bytes.fromHex("1605")))) {
      assertVerdict(FORGER.verifyInfo(malformed), Verdict.MALFORMED_TRANSCRIPT);
    }
  }
}
