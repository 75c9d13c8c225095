package org.kegver.web.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
  @Test
  void aKeyHashMayBeAsOpenSslPrintsIt() {
    String hash = "26".repeat(32);
    assertThat(Query.parse(Map.of("keyHash", new String[] {"SHA2-256(stdin)= " + hash})).keyHash())
        .contains(hash);
  }

  @ParameterizedTest
  @CsvSource({
    "a.example.org, *.example.org, true",
    "a.b.example.org, *.example.org, false",
    "example.org, *.example.org, false",
    "https://me@A.example.org:8443/x?y, a.example.org, true",
    "https://a.example.org/, a.example.org.uk, false",
    "a.example.org:443, *.example.org, true",
    "a.example.org., a.example.org, true",
    "2001:db8::1, 2001:db8:0:0:0:0:0:1, true",
    "2001:db8::1, 2001:db8:0:0:0:0:0:10, false",
    "[2001:DB8::1]:443, 2001:db8:0:0:0:0:0:1, true",
    "münchen, xn--mnchen-3ya.example.org, true",
    "spiffe://example.org/pay, spiffe://example.org/pay/db, true"
  })
  void aPastedHostMatchesTheNamesThatServeIt(String pasted, String indexed, boolean found) {
    assertThat(NameQuery.parse(pasted).matches(indexed)).isEqualTo(found);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DNS:Pump-1.example.org | pump-1.example.org
          CN=pump-1,O=Müller | pump-1
          C = DE, O = Example, CN = pump-1 | pump-1
          O=Example\\, Inc.,C=DE | example, inc.
          Example, Inc. | example, inc.
          subject=C = DE, O = "A, CN = b", CN = "pump, 1" | pump, 1
          subject= /C=DE/O=A, Inc./CN=pump/1/emailAddress=a@example.org | pump/1
          /O=A, Inc./C=DE | a, inc.
          Subject: C=DE, CN=M\\C3\\9Cller | müller
          /CN=M\\xC3\\xBCller | müller
          IP Address:10.0.0.1 | 10.0.0.1
          DNS:pump-1.example.org, IP:192.0.2.1 | pump-1.example.org
          CN= | cn=
          CN= ,O=a | cn= ,o=a
          """)
  void aPastedNameBecomesWhatTheIndexHolds(String pasted, String term) {
    assertThat(Query.parse(Map.of("name", new String[] {pasted})).name().orElseThrow().prefixes())
        .startsWith(term);
  }
}
