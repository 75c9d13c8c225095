package org.kegver.web.internal.issuer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.pkix.DistinguishedName;

/** EJBCA 8.2 finds a CA by the names on the right, and not by those on the left. */
class EjbcaNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CN=A,SN=B                  | SURNAME=B,CN=A
          CN=A,GN=B                  | GIVENNAME=B,CN=A
          CN=A,title=B               | T=B,CN=A
          CN=A,generationQualifier=B | GENERATION=B,CN=A
          CN=A,dnQualifier=B         | DN=B,CN=A
          CN=A,jurisdictionC=SE      | 1.3.6.1.4.1.311.60.2.1.3=SE,CN=A
          CN=a=b                     | CN=a\\=b
          DC=example,DC=org          | DC=org,DC=example
          """)
  void aCaIsNamedAsEjbcaReadsIt(String rfc4514, String expected) throws Exception {
    DistinguishedName name = DistinguishedName.parse(rfc4514);

    assertThat(Ejbca.caName(name)).isEqualTo(expected);
  }
}
