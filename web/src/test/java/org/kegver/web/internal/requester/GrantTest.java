package org.kegver.web.internal.requester;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Names;

class GrantTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CN=Till,C=de | CN=till,C=DE      | DNS:bank.test           | true
          CN=Till,C=de | CN=till,C=DK      | DNS:bank.test           | false
          ''           | CN=Bank.Test      | DNS:BANK.test           | true
          ''           | CN=ban\u212a.test | DNS:bank.test           | false
          ''           | ''                | URI:spiffe://bank.test/a | true
          ''           | ''                | URI:spiffe://bank.test/A | false
          """)
  void theCaseOfASubjectOrADomainDoesNotMatter(
      String granted, String subject, String name, boolean allowed) throws FormatException {
    Grant grant = Grant.parse(granted, List.of("DNS:bank.test", "URI:spiffe://bank.test/a"));

    assertThat(grant.excess(Names.parse(subject, List.of(name))).isEmpty()).isEqualTo(allowed);
  }
}
