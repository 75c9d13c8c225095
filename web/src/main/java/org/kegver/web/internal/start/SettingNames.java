package org.kegver.web.internal.start;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.PropertySources;
import org.springframework.stereotype.Component;

/**
 * Refuses a misspelt group of settings, such as kegver.polcy, which would leave a default in force
 * without a word. Each group checks its own names.
 */
@Component
final class SettingNames implements BeanFactoryPostProcessor {
  private static final char UNDECODED = 0xfffd;

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    List<ConfigurationPropertyName> groups =
        Arrays.stream(beans.getBeanNamesForAnnotation(ConfigurationProperties.class))
            .map(bean -> beans.findAnnotationOnBean(bean, ConfigurationProperties.class))
            .filter(Objects::nonNull)
            .map(group -> parse(group.prefix()))
            .toList();
    PropertySources sources = beans.getBean(ConfigurableEnvironment.class).getPropertySources();
    List<String> given = sources.stream().flatMap(SettingNames::names).toList();
    // Java takes the mark for a part of the first name, and that setting would be lost.
    if (given.stream().anyMatch(name -> name.matches("(?s)\\P{ASCII}.*|.*\\x00.*"))) {
      throw new InputException(
          "application.properties has a byte order mark or is UTF-16; save it as plain UTF-8");
    }
    sources.forEach(SettingNames::requireDecoded);
    List<String> unknown =
        given.stream()
            .filter(name -> name.matches("(?i)kegver[._].*") && !name.equals(Options.DATA))
            .filter(name -> groups.stream().noneMatch(group -> group.isAncestorOf(parse(name))))
            .toList();
    if (!unknown.isEmpty()) {
      throw new InputException("there is no such setting: " + String.join(", ", unknown));
    }
  }

  /** The value is not quoted, in case it is a password. */
  private static void requireDecoded(PropertySource<?> source) {
    for (String name : names(source).toList()) {
      if (String.valueOf(source.getProperty(name)).indexOf(UNDECODED) >= 0) {
        throw new InputException("the setting " + name + " is not written in UTF-8");
      }
    }
  }

  /** Variables and system properties are shared with other programs, and with the launcher. */
  private static Stream<String> names(PropertySource<?> source) {
    return source instanceof CommandLinePropertySource
            || source instanceof OriginTrackedMapPropertySource
        ? Arrays.stream(((EnumerablePropertySource<?>) source).getPropertyNames())
        : Stream.empty();
  }

  private static ConfigurationPropertyName parse(String name) {
    return ConfigurationPropertyName.adapt(name, '.');
  }
}
