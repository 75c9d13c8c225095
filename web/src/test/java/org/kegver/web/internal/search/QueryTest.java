package org.kegver.web.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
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
          CN= | cn=
          CN= ,O=a | cn= ,o=a
          """)
  void aPastedNameBecomesWhatTheIndexHolds(String pasted, String term) {
    assertThat(Query.parse(Map.of("name", new String[] {pasted})).name()).contains(term);
  }
}
