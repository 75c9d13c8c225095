package org.kegver.client.sibling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;

/** Which proxy the variables name. Nothing here opens a connection. */
class HttpProxyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ca.corp.test   | *                      | true
          ca.corp.test   | corp.test              | true
          ca.corp.test   | a.test, .CORP.test.    | true
          ca.corp.test   | ca.corp.test           | true
          ca.corp.test   | orp.test               | false
          ca.corp.test   | *.corp.test            | false
          ca.corp.test   | a.test,*               | false
          ca.corp.test   | ,                      | false
          localhost      | 127.0.0.1              | false
          192.0.2.130    | a.test,192.0.2.130     | true
          192.0.2.130    | 192.0.2.128/25         | true
          192.0.2.127    | 192.0.2.128/25         | false
          192.0.2.130    | 192.0.2.130/33         | false
          192.0.2.130    | 2.130                  | false
          [2001:db8::1]  | 2001:DB8:0::1          | true
          [2001:db8::1]  | 2001:db8::/32          | true
          [2001:db9::1]  | 2001:db8::/32          | false
          [::1]          | 0.0.0.1                | false
          """)
  void noProxyCoversDomainsAndNetworks(String host, String exceptions, boolean direct) {
    Map<String, String> variables = Map.of("HTTPS_PROXY", "proxy.test", "NO_PROXY", exceptions);

    assertThat(proxy(host, variables).isEmpty()).isEqualTo(direct);
  }

  @Test
  void theVariablesCountInCurlsOrder() {
    assertThat(proxy("ca.test", Map.of("http_proxy", "a", "HTTPS_PROXY", ""))).isEmpty();
    assertThat(proxy("ca.test", Map.of("https_proxy", "a", "HTTPS_PROXY", "socks5://b")))
        .contains(new HttpProxy("https_proxy", "a", 1080, ""));
    assertThat(proxy("ca.test", Map.of("HTTPS_PROXY", "HTTP://my_b:3128/", "all_proxy", "c")))
        .contains(new HttpProxy("HTTPS_PROXY", "my_b", 3128, ""));
    assertThat(proxy("ca.test", Map.of("ALL_PROXY", "[::1]:1", "no_proxy", "x", "NO_PROXY", "*")))
        .contains(new HttpProxy("ALL_PROXY", "[::1]", 1, ""));
  }

  @ParameterizedTest
  @CsvSource({
    "socks5://me:hunter2@a:1, only http://",
    "https://me:hunter2@a, only http://",
    "http://me:hunter2@a:70000, not a proxy's URL",
    "http://me:12/hunter2@a, not a proxy's URL",
    "http://me:hunter2%@a, %25"
  })
  void aProxyThatCannotBeUsedIsNotPassedOverAndItsPasswordIsNotShown(String value, String cause) {
    assertThatThrownBy(() -> proxy("ca.test", Map.of("HTTPS_PROXY", value)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("HTTPS_PROXY", cause)
        .hasMessageNotContaining("hunter2");
    assertThat(proxy("ca.test", Map.of("HTTPS_PROXY", value, "NO_PROXY", "ca.test"))).isEmpty();
  }

  private static Optional<HttpProxy> proxy(String host, Map<String, String> variables) {
    return HttpProxy.of(
        name -> Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty()),
        new ServiceAddress(host, "", ""));
  }
}
