package org.kegver.sibling.pkix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.kegver.Expect.assertMalformed;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.setOf;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.naming.ldap.LdapName;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Tag;

class SubjectParserTest {
  /** The bytes are those that OpenSSL 3.0 writes for `req -utf8 -subj` with the second column. */
  static Stream<Arguments> likeOpenSsl() {
    return Stream.of(
        arguments(
            "CN=www.example.org,O=Example\\, Inc.,C=DE",
            "/C=DE/O=Example, Inc./CN=www.example.org",
            "303f310b300906035504061302444531163014060355040a0c0d4578616d706c652c20496e632e"
                + "3118301606035504030c0f7777772e6578616d706c652e6f7267"),
        arguments(
            "CN=例え,O=Société",
            "/O=Société/CN=例え",
            "302531123010060355040a0c09536f6369c3a974c3a9310f300d06035504030c06e4be8be38188"),
        arguments(
            "CN=a+OU=b,DC=org",
            "/DC=org/OU=b+CN=a",
            "302b31133011060a0992268993f22c64011916036f7267"
                + "3114300806035504030c01613008060355040b0c0162"),
        arguments(
            "serialNumber=42,emailAddress=admin@example.org",
            "/emailAddress=admin@example.org/serialNumber=42",
            "302f3120301e06092a864886f70d010901161161646d696e406578616d706c652e6f7267"
                + "310b3009060355040513023432"),
        arguments("CN=a/b\\+c", "/CN=a\\/b\\+c", "3010310e300c06035504030c05612f622b63"),
        arguments("", "/", "3000"));
  }

  @ParameterizedTest
  @MethodSource("likeOpenSsl")
  void bothSyntaxesGiveOpenSslsBytes(String rfc4514, String slashes, String hex) throws Exception {
    assertThat(parse(rfc4514).hex()).isEqualTo(hex);
    assertThat(parse(slashes).hex()).isEqualTo(hex);
    assertThat(shown(slashes)).isEqualTo(rfc4514);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      cn = a , o = b              | CN=a,O=b
      CN=de,c=de                  | CN=de,C=DE
      /jurisdictionC=Se/C=de      | C=DE,jurisdictionC=SE
      CN=a,O=b,                   | CN=a,O=b
      'CN=a, O=b, '               | CN=a,O=b
      /O=b/CN=a/                  | CN=a,O=b
      CN="a, \\"b\\"" ,O=c        | CN=a\\, \\"b\\",O=c
      CN=\\C3\\A9                 | CN=é
      /CN=\\xC3\\xA9              | CN=é
      CN=\\#a\\\\b                | CN=\\#a\\\\b
      /CN=#a                      | CN=\\#a
      CN=\\ a\\ ,O=b              | CN=\\ a\\ ,O=b
      CN=a=b                      | CN=a=b
      CN=#130161                  | CN=a
      CN=#1e0200e9                | CN=é
      OID.2.5.4.3=a               | CN=a
      2.999.1=#020105             | 2.999.1=#020105
      E=admin@example.org,S=a     | emailAddress=admin@example.org,ST=a
      CN=مثال,O=Пример,L=𠮷       | CN=مثال,O=Пример,L=𠮷
      """)
  void isReadAs(String typed, String expected) throws Exception {
    assertThat(shown(typed)).isEqualTo(expected);
  }

  /** By default OpenSSL prints the parts in the order of the bytes, which RFC 4514 reverses. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "subject=C = DE, O = \"Example, Inc.\", CN = a",
        "subject=C=DE, O=\"Example, Inc.\", CN=a",
        "subject=CN=a,O=Example\\, Inc.,C=DE",
        "subject= /C=DE/O=Example, Inc./CN=a"
      })
  void linePrintedByOpenSslGivesTheNameThatItWasPrintedFrom(String line) throws Exception {
    assertThat(shown(line)).isEqualTo("CN=a,O=Example\\, Inc.,C=DE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      www.example.org             | not of the form TYPE=value
      O=Example, Inc.             | write \\,
      CN=a+                       | not of the form TYPE=value
      CN=a,,O=b                   | not of the form TYPE=value
      XY=a                        | not a known attribute
      3.1=a                       | not a known attribute
      1.40=a                      | not a known attribute
      2.05=a                      | not a known attribute
      2=a                         | not a known attribute
      CN=                         | CN is empty
      C=Germany                   | two letters
      CN="a                       | not closed
      CN="a"b                     | text follows
      CN=a\\                      | ends in a backslash
      CN=DOMAIN\\user             | before a letter or digit
      CN=#xy                      | hexadecimal
      CN=#0c05                    | cut short
      CN=\\FF                     | not valid text
      CN=a\\00b                   | control character
      CN=a\\E2\\80\\AEb           | control character
      serialNumber=a_b            | may hold only A-Z
      DC=é                        | only ASCII
      """)
  void isRefused(String typed, String message) {
    assertMalformed(() -> parse(typed), message);
  }

  @Test
  void halfOfASurrogatePairIsNotTurnedIntoAQuestionMark() {
    assertMalformed(() -> parse("CN=a" + (char) 0xd800), "not valid text");
  }

  @Test
  void lengthIsCountedInCharacters() throws Exception {
    assertThat(shown("CN=" + "𠮷".repeat(64))).endsWith("𠮷");
    assertMalformed(() -> parse("CN=" + "a".repeat(65)), "at most 64");
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.strings().withChars("a0 ,+=/#\\\"<>;é例").ofMinLength(1).ofMaxLength(8);
  }

  @Property(seed = "4514", tries = 500)
  void shownNameIsReadBackByUsAndByTheJdk(@ForAll("values") String value) throws Exception {
    Bytes name = sequence(setOf(Tag.SET, List.of(sequence(oid("2.5.4.3"), utf8(value)))));
    String text = DistinguishedName.decode(Der.strict(name)).text();

    assertThat(parse(text)).isEqualTo(name);
    assertThat(new LdapName(text).getRdn(0).getValue()).isEqualTo(value);
  }

  @Property(seed = "4514", tries = 1000)
  void anyTextIsReadOrRefused(@ForAll("values") String a, @ForAll("values") String b) {
    for (String text : List.of(a, "CN=" + a + "O=" + b, "/CN=" + a + "O=" + b)) {
      assertThat(
              Optional.ofNullable(catchThrowable(() -> shown(text)))
                  .filter(e -> !(e instanceof FormatException)))
          .isEmpty();
    }
  }

  private static String shown(String typed) throws FormatException {
    return DistinguishedName.decode(Der.strict(parse(typed))).text();
  }

  private static Bytes parse(String typed) throws FormatException {
    return SubjectParser.parse(typed, true);
  }
}
