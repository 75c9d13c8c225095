package org.kegver.sibling.pkix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertMalformed;
import static org.kegver.sibling.format.DerWriter.explicit;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Edits;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

class AltNameParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      WWW.Example.ORG.               | DNS:www.example.org
      localhost                      | DNS:localhost
      *.example.org                  | DNS:*.example.org
      _sip.example.org               | DNS:_sip.example.org
      1.example.org                  | DNS:1.example.org
      cafe                           | DNS:cafe
      *.Bücher.example               | DNS:*.xn--bcher-kva.example
      例え。example                  | DNS:xn--r8jz45g.example
      xn--bcher-kva.example          | DNS:xn--bcher-kva.example
      192.0.2.1                      | IP:192.0.2.1
      0.0.0.0                        | IP:0.0.0.0
      2001:DB8::1                    | IP:2001:db8:0:0:0:0:0:1
      [2001:db8::]                   | IP:2001:db8:0:0:0:0:0:0
      2001:0db8:0:1:2:3:4:5          | IP:2001:db8:0:1:2:3:4:5
      2001:db8:1:2:3:4:5::           | IP:2001:db8:1:2:3:4:5:0
      ::                             | IP:0:0:0:0:0:0:0:0
      ::1                            | IP:0:0:0:0:0:0:0:1
      ::ffff:192.0.2.1               | IP:0:0:0:0:0:ffff:c000:201
      Admin+tls@Bücher.example       | email:Admin+tls@xn--bcher-kva.example
      https://example.org:8443/a?b#c | URI:https://example.org:8443/a?b#c
      https://u@bücher.example:1/ä   | URI:https://u@xn--bcher-kva.example:1/%C3%A4
      https://[2001:db8::1]/         | URI:https://[2001:db8::1]/
      spiffe://example.org/web       | URI:spiffe://example.org/web
      email://u@example.org          | email://u@example.org
      dns://example.org/a            | URI:dns://example.org/a
      URI:ldap://example.org/o=a,c=b | URI:ldap://example.org/o=a,c=b
      sip:a@example.org;lr           | URI:sip:a@example.org;lr
      example.org\u00a0              | DNS:example.org
      urn:example:1                  | URI:urn:example:1
      mailto:admin@example.org       | URI:mailto:admin@example.org
      IP Address:192.0.2.1           | IP:192.0.2.1
      """)
  void isToldApartWithOrWithoutAPrefix(String typed, String expected) throws Exception {
    AltName name = AltName.parse(typed);

    assertThat(AltName.describe(AltName.encode(List.of(name, name)))).containsExactly(expected);
    assertThat(AltName.parse(expected)).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ' '                            | it is empty
      a..example.org                 | a label is empty
      -a.example.org                 | cannot be part of a DNS name
      a b.example.org                | cannot be part of a DNS name
      example.org/path               | cannot be part of a DNS name
      *                              | wildcard
      a*.example.org                 | wildcard
      *.*.example.org                | wildcard
      a.example.org,b.example.org    | each name on its own
      DNS:example.org, IP:192.0.2.1  | each name on its own
      spiffe://a.test/a,spiffe://a.test/b     | each name on its own
      spiffe://a.test/a, spiffe://a.test/b    | each name on its own
      spiffe://a.test/a;spiffe://a.test/b     | each name on its own
      URI:spiffe://a.test/a,spiffe://a.test/b | each name on its own
      URI:urn:a:1,www.example.org    | each name on its own
      spiffe://a.test/a,localhost    | each name on its own
      spiffe://a.test/a,             | each name on its own
      a@example.org,b@example.org    | each name on its own
      example.org:8443/              | no port
      [2001:db8::1]:443              | no port
      example.org:https              | no colon
      DNS.1:example.org              | no colon
      straße.example                 | xn--
      example.org:443                | no port
      192.0.2.1:443                  | no port
      DNS:192.0.2.1                  | end in a number
      192.0.2                        | not an IP address
      192.0.2.1.                     | not an IP address
      192.0.2.256                    | not an IP address
      192.0.2.0/24                   | not an IP address
      2001:db8::/32                  | not an IP address
      2001:db8::1%eth0               | not an IP address
      2001::db8::1                   | not an IP address
      2001:db8:1                     | not an IP address
      :2001:db8:1:2:3:4:5            | not an IP address
      2001:db8:1:2:3:4:5:6::         | not an IP address
      2001:db8:::1                   | not an IP address
      2001:db8::12345                | not an IP address
      192.0.2.1::                    | not an IP address
      ::192.0.2.1:1                  | not an IP address
      ::ffff:192.0.2.01              | octal
      IP:example.org                 | not an IP address
      IP:                            | not an IP address
      192.0.2.010                    | octal
      @example.org                   | before its @
      ä@example.org                  | before its @
      admin@                         | cannot be part of a DNS name
      URI:example.org                | needs a scheme
      https://example.org/a b        | not a URI
      """)
  void isRefused(String typed, String message) {
    assertMalformed(() -> AltName.parse(typed), message);
  }

  @Test
  void aHostIsADnsNameOrAnAddress() throws Exception {
    assertThat(AltName.parseHost("A.test.")).isEqualTo(AltName.parse("DNS:a.test"));
    assertThat(AltName.parseHost("[::1]")).isEqualTo(AltName.parse("IP:::1"));
    assertMalformed(() -> AltName.parseHost("https://a.test"), "the host alone");
    assertMalformed(() -> AltName.parseHost("root@a.test"), "the host alone");
  }

  @Test
  void dnsNameHasAtMost253CharactersAndALabel63() throws Exception {
    String three = ("a".repeat(63) + ".").repeat(3);

    assertThat(Edits.content(AltName.parse(three + "a".repeat(61)).encoded()).length())
        .isEqualTo(253);
    assertMalformed(() -> AltName.parse(three + "a".repeat(62)), "longer than 253");
    assertMalformed(() -> AltName.parse("a".repeat(64) + ".example"), "too long");
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of(
            ":", "::", ".", "0", "1", "255", "ffff", "1.2.3.4", "1:2:3", "@", "/", "[", "]", "%",
            "*", "ü", "-", "+", "a://", "IP:")
        .list()
        .ofMaxSize(7)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "5280", tries = 5000)
  void anyTextIsRefusedOrShownInAFormThatGivesTheSameBytes(@ForAll("names") String text)
      throws Exception {
    AltName name;
    try {
      name = AltName.parse(text);
    } catch (FormatException refused) {
      return;
    }
    assertThat(AltName.parse(AltName.describe(sequence(name.encoded())).get(0))).isEqualTo(name);
  }

  @Test
  void namesThatWeDoNotWriteAreStillShown() throws Exception {
    Bytes names =
        sequence(
            explicit(4, SubjectParser.parse("CN=a", true)),
            Bytes.fromHex("88012a"),
            Bytes.fromHex("870101"));

    assertThat(AltName.describe(names)).containsExactly("dirName:CN=a", "other:88012a", "IP:#01");
    assertThat(AltName.describe(Bytes.fromHex("3005"))).containsExactly("unreadable:3005");
  }
}
