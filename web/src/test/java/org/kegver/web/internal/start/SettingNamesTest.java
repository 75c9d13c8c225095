package org.kegver.web.internal.start;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.core.env.StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
import static org.springframework.core.env.StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.web.internal.issuer.CaSettings;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The check of variables and system properties, with the service's real groups of settings. */
class SettingNamesTest {
  @ConfigurationPropertiesScan("org.kegver.web.internal")
  static class Groups {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "KEGVER_POLICY_KEYTYPE",
        "KEGVER_POLCY_KEYTYPES",
        "KEGVER_POLICYKEYTYPES",
        "KEGVER_POLICY_MAX_KEYAGE",
        "KEGVER_POLICY_MAXATTEMPT_0",
        "KEGVER_POLICY",
        "kegver_policy_keytype",
        "KEGVER_CA_PROFILES_SERVER_LIFETIM",
        "KEGVER_DATADIR",
        "KEGVER_SERVER_PORT"
      })
  void aVariableThatNothingReadsStopsTheStartAndItsValueIsNotShown(String name) {
    assertThatThrownBy(() -> start(variables(name + "=12345")))
        .isInstanceOf(InputException.class)
        .hasMessage("there is no such setting: " + name);
  }

  @Test
  void everySpellingThatSpringReadsIsTaken() {
    assertThatCode(
            () ->
                start(
                    variables(
                        "KEGVER_POLICY_MAXATTEMPT=5",
                        "KEGVER_POLICY_MAX_KEY_AGE=5d",
                        "KEGVER_POLICY_KEYTYPES_0=ec-p256",
                        "KEGVER_POLICY_KEYTYPES_1=ec-p384",
                        "KEGVER_TLS_CLIENT_CAS_0=other.pem",
                        "KEGVER_STEPCA_COMMONNAME=a",
                        "KEGVER_CA_PROFILES_SERVER_MAXKEYAGE=5",
                        "KEGVER_CA_PROFILES_WEB_KEYTYPES_0=ec-p256",
                        "KEGVER_STEP_CA_INTERMEDIATE=step.pem",
                        "kegver_limits_queue=1")))
        .doesNotThrowAnyException();
  }

  @Test
  void soAreTheVariablesOfKubernetesOfOurOtherProgramsAndOfPlaceholders() {
    assertThatCode(
            () ->
                start(
                    variables(
                        "KEGVER_PORT=tcp://10.0.0.1:8443",
                        "KEGVER_SERVICE_HOST=10.0.0.1",
                        "KEGVER_SERVICE_PORT=8443",
                        "KEGVER_SERVICE_PORT_HTTPS=8443",
                        "KEGVER_PORT_8443_TCP=tcp://10.0.0.1:8443",
                        "KEGVER_PORT_8443_TCP_ADDR=10.0.0.1",
                        "KEGVER_DB_PORT=tcp://10.0.0.2:5432",
                        "KEGVER_DB_RW_PORT_5432_TCP_PROTO=tcp",
                        "KEGVER_CA_PORT=tcp://10.0.0.3:443",
                        "KEGVER_CA_SERVICE_HOST=10.0.0.3",
                        "KEGVER_LEDGER_PORT_53_UDP_PORT=53",
                        "KEGVER_DATA=data",
                        "KEGVER_COMMAND=kegver",
                        "KEGVER_WEB_LIB=lib",
                        "KEGVER_CHECK_JAVA=",
                        "KEGVER_CONFIG=gate.conf",
                        "KEGVER_DIR=keys",
                        "KEGVER_DB_PASSWORD=secret",
                        "SPRING_DATASOURCE_PASSWORD=${KEGVER_DB_PASSWORD}")))
        .doesNotThrowAnyException();
  }

  @Test
  void anAddressFromKubernetesIsNotTakenForASetting() {
    assertThat(start(variables("KEGVER_CA_HTTP_PORT=tcp://10.0.0.1:80")).httpPort()).isNull();
    assertThat(start(variables("KEGVER_CA_HTTP_PORT=80")).httpPort()).isEqualTo(80);
  }

  @Test
  void aSystemPropertyIsCheckedWithinOurGroups() {
    Map<String, Object> properties =
        Map.of(
            "kegver.config", "gate.conf",
            "kegver.policy.maxAttempt", "5",
            "kegver.policy.key-type", "ec-p256");

    assertThatThrownBy(
            () -> start(new MapPropertySource(SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME, properties)))
        .hasMessage("there is no such setting: kegver.policy.key-type");
  }

  private static MapPropertySource variables(String... pairs) {
    Map<String, Object> variables = new HashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      variables.put(parts[0], parts[1]);
    }
    return new SystemEnvironmentPropertySource(SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables);
  }

  /** Only one group is bound, since some need the converters of the whole service. */
  private static CaSettings start(MapPropertySource source) {
    try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
      context.getEnvironment().getPropertySources().replace(source.getName(), source);
      context.register(Groups.class, SettingNames.class);
      context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
      context.refresh();
      return context.getBean(CaSettings.class);
    }
  }
}
