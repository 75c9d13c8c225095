package org.kegver.client.sibling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;

/** {@code --ca} as people type it. Nothing here opens a connection. */
class ServiceUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ca.test                          | https://ca.test
          ca.test:8443                     | https://ca.test:8443
          localhost:8443/                  | https://localhost:8443
          ' HTTPS://CA.Test:8443/Pki/ '    | https://ca.test:8443/Pki
          https://ca.test.:8443/api/v1/    | https://ca.test:8443
          https://ca.test:/a%20b           | https://ca.test/a%20b
          https://BÜCHER.test:8443         | https://xn--bcher-kva.test:8443
          xn--bcher-kva.test               | https://xn--bcher-kva.test
          192.0.2.1:8443                   | https://192.0.2.1:8443
          [2001:DB8::1]:8443               | https://[2001:db8::1]:8443
          https://[::1]                    | https://[::1]
          """)
  void itIsBroughtToOneForm(String typed, String url) {
    assertThat(new ServiceAddress(typed, "", "").url()).isEqualTo(url);
    assertThat(new ServiceAddress(url, "", "").url()).isEqualTo(url);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ' '                              | is empty
          http://ca.test                   | only over TLS
          https:/ca.test                   | two slashes
          https//ca.test                   | two slashes
          https:ca.test                    | two slashes
          https://                         | host is missing
          https://my ca.test               | a space
          https://ca.test :8443            | a space
          https://my_ca.test:8443          | underscore
          https://*.ca.test                | wildcard
          https://ca..test                 | label is empty
          https://straße.test              | xn--
          https://ca.1st                   | Java cannot dial
          ::1                              | in brackets
          https://2001:db8::1:8443         | in brackets
          https://[::1:8443                | in brackets
          https://[::g]                    | not a valid IP address
          https://192.0.2.256              | not a valid IP address
          ca.test:0                        | 1 to 65535
          ca.test:65536                    | 1 to 65535
          ca.test:https                    | 1 to 65535
          https://ca.test/?a               | query
          me:hunter2@ca.test               | password
          https://me:hunter2/x@ca.test     | port
          """)
  void whatCannotBeCalledIsOurErrorAndHasItsCause(String typed, String cause) {
    assertThatThrownBy(() -> new ServiceAddress(typed, "", ""))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("--ca", cause)
        .hasMessageNotContaining("hunter2");
  }
}
