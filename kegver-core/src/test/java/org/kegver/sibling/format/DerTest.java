package org.kegver.sibling.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertMalformed;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

class DerTest {
  @ParameterizedTest
  @CsvSource({
    "'', cut short",
    "02, cut short",
    "020201, cut short",
    "0284ffffffff01, cut short",
    "0289010000000000000001ff, cut short",
    "02010100, other bytes follow",
    "02810101, length is not in DER",
    "0282000101, length is not in DER",
    "0280010000, length is not in DER",
    "0200, is empty",
    "02020001, integer is not in DER",
    "0202ff80, integer is not in DER",
    "040101, wrong type",
    "2203020101, wrong type"
  })
  void integerInAnyFormButDer(String hex, String message) {
    assertMalformed(() -> strict(hex).integer(), message);
  }

  @ParameterizedTest
  @CsvSource({"020100, 0", "02017f, 127", "02020080, 128", "020180, -128", "0202ff7f, -129"})
  void integerInDer(String hex, long value) throws Exception {
    assertThat(strict(hex).integer()).isEqualTo(value);
    assertThat(integer(value).hex()).isEqualTo(hex);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0400",
    "127, 047f",
    "128, 048180",
    "255, 0481ff",
    "256, 04820100",
    "65536, 0483010000"
  })
  void lengthIsWrittenInItsShortestForm(int length, String header) throws Exception {
    Bytes der = octets(Bytes.of(new byte[length]));

    assertThat(der.hex()).startsWith(header).hasSize(header.length() + 2 * length);
    assertThat(Der.strict(der).octets().length()).isEqualTo(length);
  }

  @Test
  void strictnessReachesInnerElementsAndLenienceKeepsTheirBytes() throws Exception {
    Bytes der = Bytes.fromHex("300402810101");

    assertMalformed(() -> Der.strict(der).integers(), "not in DER");
    assertThat(Der.lenient(der).sequence().last().encoded().hex()).isEqualTo("02810101");
  }

  @Test
  void innerElementCannotRunPastItsParent() {
    assertMalformed(() -> strict("300730020203010101").sequence().next().integers(), "cut short");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0600", "06022a81", "06032a8001", "0602802a"})
  void objectIdentifierHasOneForm(String hex) {
    assertMalformed(() -> Der.lenient(Bytes.fromHex(hex)).oid(), "object identifier");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {Oids.TRANSCRIPT, "0.0", "2.999", "2.25.329800735698586629295641978511506172918"})
  void objectIdentifierComesBack(String dotted) throws Exception {
    assertThat(Der.strict(oid(dotted)).oid()).isEqualTo(dotted);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0c01ff", "0c02c080", "0c03eda080"})
  void textThatIsNotUtf8(String hex) {
    assertMalformed(() -> strict(hex).utf8(), "not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "202601010000Z",
        "20260101000000",
        "20260101000000z",
        "20260101000000.5Z",
        "20260101000000+0000",
        "20260229000000Z",
        "20260101240000Z",
        "20261231235960Z",
        "+20260101000000Z",
        "120260101000000Z",
        "20260101000000Z "
      })
  void timeInAnyOtherForm(String text) {
    assertMalformed(() -> Der.strict(generalizedTime(text)).time(), "YYYYMMDDHHMMSSZ");
  }

  @ParameterizedTest
  @CsvSource({
    "00010101000000Z, 0001-01-01T00:00:00Z",
    "20280229235959Z, 2028-02-29T23:59:59Z",
    "99991231235959Z, 9999-12-31T23:59:59Z"
  })
  void timeComesBack(String text, Instant time) throws Exception {
    assertThat(Der.strict(generalizedTime(text)).time()).isEqualTo(time);
    assertThat(DerWriter.time(time)).isEqualTo(generalizedTime(text));
  }

  private static Der strict(String hex) throws FormatException {
    return Der.strict(Bytes.fromHex(hex));
  }

  private static Bytes generalizedTime(String text) {
    return DerWriter.element(Tag.GENERALIZED_TIME, Bytes.utf8(text));
  }
}
