package org.kegver.web.internal.start;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** Holds the tables of docs/reference/settings.md against the service's records of settings. */
class SettingsPageTest {
  private static final Path PAGE = Path.of("../docs/reference/settings.md");
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([^`]+)` \\| (.*?) \\|");
  private static final String NONE = "none";

  @Test
  void thePageHasEverySettingWithItsDefault() throws IOException {
    assertThat(differences(rows())).isEmpty();
  }

  @Test
  void aSettingThatThePageLacksIsNoticed() throws IOException {
    Map<String, String> rows = rows();
    rows.remove("kegver.ejbca.settle");

    assertThat(differences(rows)).containsExactly("the page lacks kegver.ejbca.settle");
  }

  @ParameterizedTest
  @CsvSource({"kegver.policy.colour", "kegver.colour.name", "server.colour"})
  void aSettingThatTheCodeLacksIsNoticed(String name) throws IOException {
    Map<String, String> rows = rows();
    rows.put(name, NONE);

    assertThat(differences(rows)).containsExactly("the code lacks " + name);
  }

  @ParameterizedTest
  @CsvSource({
    "kegver.policy.max-ticket-age, 30h",
    "kegver.policy.key-types, rsa-2048",
    "kegver.policy.max-attempt, none",
    "kegver.ca.http-port, 8480",
    "server.port, 443"
  })
  void anotherDefaultIsNoticed(String name, String value) throws IOException {
    Map<String, String> rows = rows();
    rows.put(name, value);

    assertThat(differences(rows)).containsExactly("the default differs for " + name);
  }

  /** Each setting of the page with its default. A setting that stands twice is an error. */
  private static Map<String, String> rows() throws IOException {
    return new HashMap<>(
        ROW.matcher(Files.readString(PAGE))
            .results()
            .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2).replace("`", ""))));
  }

  private static List<String> differences(Map<String, String> rows) throws IOException {
    Properties builtIn =
        PropertiesLoaderUtils.loadProperties(new ClassPathResource("application.properties"));
    Map<String, String> left = new HashMap<>(rows);
    List<String> differences = new ArrayList<>();
    for (Class<?> group : groups()) {
      for (RecordComponent setting : group.getRecordComponents()) {
        String name = prefix(group) + "." + DataObjectPropertyName.toDashedForm(setting.getName());
        String shown = left.remove(name);
        Object actual = value(setting, builtIn);
        if (shown == null) {
          differences.add("the page lacks " + name);
        } else if (shown.equals(NONE)
            ? !ObjectUtils.isEmpty(actual)
            : !Objects.equals(actual, value(setting, Map.of(name, shown)))) {
          differences.add("the default differs for " + name);
        }
      }
    }
    // What is left must be a setting of Spring's, to which the service gives a default.
    left.forEach(
        (name, shown) -> {
          if (!builtIn.containsKey(name)) {
            differences.add("the code lacks " + name);
          } else if (!shown.equals(builtIn.getProperty(name))) {
            differences.add("the default differs for " + name);
          }
        });
    return differences;
  }

  /** Binds as the service does, so that values are compared and not their spellings. */
  private static Object value(RecordComponent setting, Map<?, ?> given) {
    Class<?> group = setting.getDeclaringRecord();
    Object bound =
        new Binder(new MapConfigurationPropertySource(given)).bindOrCreate(prefix(group), group);
    Method accessor = setting.getAccessor();
    ReflectionUtils.makeAccessible(accessor);
    return ReflectionUtils.invokeMethod(accessor, bound);
  }

  private static String prefix(Class<?> group) {
    return group.getAnnotation(ConfigurationProperties.class).prefix();
  }

  private static List<Class<?>> groups() {
    ClassPathScanningCandidateComponentProvider scanner =
        new ClassPathScanningCandidateComponentProvider(false);
    scanner.addIncludeFilter(new AnnotationTypeFilter(ConfigurationProperties.class));
    List<Class<?>> groups = new ArrayList<>();
    for (BeanDefinition found : scanner.findCandidateComponents("org.kegver.web")) {
      groups.add(ClassUtils.resolveClassName(found.getBeanClassName(), null));
    }
    return groups;
  }
}
