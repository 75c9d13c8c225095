package org.kegver.web.internal.enroll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.web.internal.issuer.CaSettings;
import org.kegver.web.internal.requester.Profiles;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class ProfileDefinitionsTest {
  @ParameterizedTest
  @CsvSource({
    "built-in, web.lifetime, 5, extended-key-usages is needed",
    "built-in, server.lifetime, 0, must be positive",
    "built-in, server.max-key-age, 731, kegver.policy.max-key-age",
    "built-in, server.key-types, rsa-2048, kegver.policy.key-types",
    "built-in, server.key-usages, keyCertSign, must be among",
    "built-in, server.key-usages, keyAgreement, needs digitalSignature",
    "built-in, web.extended-key-usages, server, or an OID",
    "built-in, web.extended-key-usages, 1.3.6.1.5.5.7.3.9, never grants",
    "built-in, web.extended-key-usages, 2.5.29.37.0, never grants",
    "built-in, 1.extended-key-usages, serverAuth, a name has",
    "ejbca, server.max-key-age, 5, certificate-profile is needed"
  })
  void aBadProfileStopsTheStart(String issuer, String setting, String value, String words) {
    assertThatThrownBy(() -> profiles(issuer, setting, value))
        .hasMessageStartingWith("kegver.ca.profiles.")
        .hasMessageContaining(words);
  }

  @Test
  void anOutsideCaHasOnlyTheProfilesThatNameOneOfItsOwn() {
    Profiles profiles = profiles("ejbca", "server.certificate-profile", "TLS Server");

    assertThat(profiles.names()).containsExactly("server");
    assertThat(profiles.require("server").certificateProfile()).contains("TLS Server");
  }

  private static Profiles profiles(String issuer, String setting, String value) {
    Binder binder =
        new Binder(
            new MapConfigurationPropertySource(
                Map.of(
                    "kegver.ca.issuer",
                    issuer,
                    "kegver.policy.key-types",
                    "ec-p256",
                    "kegver.ca.profiles." + setting,
                    value)));
    return new ProfileDefinitions()
        .profiles(
            binder.bindOrCreate("kegver.ca", CaSettings.class),
            binder.bindOrCreate("kegver.policy", PolicySettings.class));
  }
}
