package org.kegver.sibling.pkix;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

class NameMatchingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CN=Till,C=de | CN=till,C=DE   | true
          O=MÜLLER     | O=Müller       | true
          OU=B+OU=a    | OU=A+OU=b      | true
          CN=a,O=b     | O=b,CN=a       | false
          CN=a,O=b     | CN=a+O=b       | false
          CN=a,O=b     | CN=a\\,O=b     | false
          CN=admin     | CN=adm\u0131n  | false
          CN=admin     | CN=adm\u0130n  | false
          CN=bank      | CN=ban\u212a   | false
          """)
  void subjectsMatchInAnyCaseAndInNoOtherWay(String one, String other, boolean same)
      throws FormatException {
    assertThat(DistinguishedName.parse(one).isSameAs(DistinguishedName.parse(other)))
        .isEqualTo(same);
  }

  @ParameterizedTest
  @CsvSource({
    "DNS, WWW.Example.org, DNS:www.example.org",
    "EMAIL, Ann@Example.org, email:Ann@example.org",
    "URI, spiffe://example.org/A, URI:spiffe://example.org/A"
  })
  void onlyADomainLosesItsCase(AltName.Kind kind, String value, String folded) {
    assertThat(AltName.of(kind, Bytes.utf8(value)).comparable()).isEqualTo(folded);
  }
}
