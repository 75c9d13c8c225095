package org.kegver.web.internal.issuer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;

class EjbcaSettingsTest {
  @ParameterizedTest
  @CsvSource({"''", "/", "/ejbca/", "/ejbca/ejbca-rest-api", "/ejbca/ejbca-rest-api/v1/"})
  void takesTheAddressInAnyUsualForm(String path) {
    assertThat(api("https://ca.example.org:8443" + path))
        .isEqualTo("https://ca.example.org:8443/ejbca/ejbca-rest-api");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://a.example", "a.example", "https://u:secret@a.example", "https://"})
  void refusesAnyOtherAddress(String url) {
    assertThatThrownBy(() -> api(url))
        .isInstanceOf(InputException.class)
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPS://CA.Example.org.:8443, ca.example.org:8443",
    "https://münchen.example.org, xn--mnchen-3ya.example.org",
    "https://[2001:db8::1]:8443, [2001:db8::1]:8443"
  })
  void takesAHostAsItIsTyped(String url, String server) {
    assertThat(api(url)).isEqualTo("https://" + server + "/ejbca/ejbca-rest-api");
  }

  @ParameterizedTest
  @CsvSource({
    "ca.example.org:8443, does not begin with https://",
    "https://ejbca_ca_1:8443, an underscore",
    "https://ca.example.org:0, the port must be",
    "https://2001:db8::1, in brackets",
    "https://ca .example.org, illegal character"
  })
  void namesWhatIsWrongWithAHost(String url, String cause) {
    assertThatThrownBy(() -> api(url)).hasMessageContaining(cause);
  }

  @Test
  void namesAMissingSetting() {
    assertThatThrownBy(settings("", 60)::requireComplete).hasMessageContaining("kegver.ejbca.url");
    assertThatThrownBy(settings("https://a", 0)::requireComplete)
        .hasMessageContaining("kegver.ejbca.timeout");
  }

  private static EjbcaSettings settings(String url, int seconds) {
    return new EjbcaSettings(url, "a", "b", "c", Duration.ofSeconds(seconds), Duration.ZERO);
  }

  private static String api(String url) {
    return settings(url, 1).api();
  }
}
