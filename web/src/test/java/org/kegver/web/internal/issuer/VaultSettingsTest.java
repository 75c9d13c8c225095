package org.kegver.web.internal.issuer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class VaultSettingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "/", "/v1", "/v1/"})
  void takesTheAddressInAnyUsualForm(String path) {
    assertThat(with("url", "https://vault.example.org:8200" + path).api())
        .isEqualTo("https://vault.example.org:8200/v1/");
  }

  @Test
  void takesPathsAsVaultPrintsThem() {
    assertThat(with("mount", "ca/servers/").mount()).isEqualTo("ca/servers");
    assertThat(with("approle-mount", "auth/machines/").approleMount()).isEqualTo("machines");
  }

  @ParameterizedTest
  @CsvSource({
    "url, '', kegver.vault.url is needed",
    "url, http://vault.example.org, https://",
    "role, '', kegver.vault.role is needed",
    "role, roles/a, name alone",
    "mount, pki/../sys, kegver.vault.mount",
    "approle-mount, a?b, kegver.vault.approle-mount",
    "namespace, a b, kegver.vault.namespace",
    "token-file, '', set either",
    "role-id-file, a, set either",
    "secret-id-file, a, set either",
    "timeout, 0, kegver.vault.timeout",
    "settle, 2h, kegver.vault.settle"
  })
  void namesWhatIsWrong(String name, String value, String message) {
    assertThatThrownBy(() -> with(name, value).api())
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  private static VaultSettings with(String name, String value) {
    Map<String, String> all =
        new HashMap<>(Map.of("v.url", "https://a.example", "v.role", "a", "v.token-file", "a"));
    all.put("v." + name, value);
    VaultSettings settings =
        new Binder(new MapConfigurationPropertySource(all)).bindOrCreate("v", VaultSettings.class);
    settings.requireComplete();
    return settings;
  }
}
