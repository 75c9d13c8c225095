package org.kegver.web.internal.start;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.web.internal.start.SettingVariables.Setting;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.PropertySources;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.stereotype.Component;

/**
 * Refuses a misspelt group of settings, such as kegver.polcy, which would leave a default in force
 * silently. Each group checks its own names in arguments and files, but Spring lets any variable or
 * system property pass, so those are checked here too.
 */
@Component
final class SettingNames implements BeanFactoryPostProcessor {
  private static final char UNDECODED = 0xfffd;

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    List<Setting> settings = settings(beans);
    MutablePropertySources sources =
        beans.getBean(ConfigurableEnvironment.class).getPropertySources();
    List<String> given = sources.stream().flatMap(SettingNames::names).toList();
    // Java reads a byte order mark as part of the first name, so that setting would be lost.
    if (given.stream().anyMatch(name -> name.matches("(?s)\\P{ASCII}.*|.*\\x00.*"))) {
      throw new InputException(
          "application.properties has a byte order mark or is UTF-16; save it as plain UTF-8");
    }
    sources.forEach(SettingNames::requireDecoded);
    List<String> values = sources.stream().flatMap(SettingNames::values).toList();
    List<String> unknown =
        Stream.of(
                given.stream()
                    .filter(name -> name.matches("(?i)kegver[._].*") && !name.equals(Options.DATA))
                    .filter(name -> !isInGroup(settings, name)),
                // Outside our groups, a system property may be the gate's or another program's.
                map(sources, StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME)
                    .keySet()
                    .stream()
                    .filter(name -> isInGroup(settings, name) && !isSetting(settings, parse(name))),
                SettingVariables.unknown(
                    map(sources, StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME),
                    settings,
                    values)
                    .stream())
            .flatMap(names -> names)
            .toList();
    if (!unknown.isEmpty()) {
      throw new InputException("there is no such setting: " + String.join(", ", unknown));
    }
    hideMisreadVariables(sources, settings);
  }

  private static void hideMisreadVariables(MutablePropertySources sources, List<Setting> settings) {
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    Map<String, Object> variables = new HashMap<>(map(sources, name));
    if (variables.keySet().removeAll(SettingVariables.misread(variables, settings))) {
      sources.replace(name, new SystemEnvironmentPropertySource(name, variables));
    }
  }

  /** Each component of each of our records of settings. */
  private static List<Setting> settings(ConfigurableListableBeanFactory beans) {
    List<Setting> settings = new ArrayList<>();
    for (String bean : beans.getBeanNamesForAnnotation(ConfigurationProperties.class)) {
      Class<?> type = Objects.requireNonNull(beans.getType(bean));
      ConfigurationProperties group = type.getAnnotation(ConfigurationProperties.class);
      if (group != null && type.isRecord()) {
        add(settings, parse(group.prefix()), type, beans.getBean(ConfigurableEnvironment.class));
      }
    }
    return settings;
  }

  /** A map of records has settings under each key that any source gives it. */
  private static void add(
      List<Setting> settings,
      ConfigurationPropertyName prefix,
      Class<?> type,
      ConfigurableEnvironment environment) {
    for (RecordComponent component : type.getRecordComponents()) {
      ConfigurationPropertyName name =
          prefix.append(DataObjectPropertyName.toDashedForm(component.getName()));
      settings.add(new Setting(name, Collection.class.isAssignableFrom(component.getType())));
      Class<?> entry = ResolvableType.forType(component.getGenericType()).asMap().resolveGeneric(1);
      if (entry == null || !entry.isRecord()) {
        continue;
      }
      for (ConfigurationPropertySource source :
          ConfigurationPropertySources.from(environment.getPropertySources())) {
        if (source instanceof IterableConfigurationPropertySource listed) {
          listed.stream()
              .filter(name::isAncestorOf)
              .map(given -> given.chop(name.getNumberOfElements() + 1))
              .distinct()
              .forEach(key -> add(settings, key, entry, environment));
        }
      }
    }
  }

  private static boolean isInGroup(List<Setting> settings, String name) {
    return name.matches("(?i)kegver[._].*")
        && settings.stream()
            .anyMatch(setting -> setting.name().getParent().isAncestorOf(parse(name)));
  }

  private static boolean isSetting(List<Setting> settings, ConfigurationPropertyName name) {
    return settings.stream()
        .anyMatch(
            setting ->
                setting.name().equals(name) || (setting.list() && setting.name().isParentOf(name)));
  }

  private static Map<String, Object> map(PropertySources sources, String name) {
    return ((MapPropertySource) Objects.requireNonNull(sources.get(name))).getSource();
  }

  private static Stream<String> values(PropertySource<?> source) {
    return source instanceof EnumerablePropertySource<?> listed
        ? Arrays.stream(listed.getPropertyNames())
            .map(name -> String.valueOf(listed.getProperty(name)))
        : Stream.empty();
  }

  /** The value is not quoted, in case it is a password. */
  private static void requireDecoded(PropertySource<?> source) {
    for (String name : names(source).toList()) {
      if (String.valueOf(source.getProperty(name)).indexOf(UNDECODED) >= 0) {
        throw new InputException("the setting " + name + " is not written in UTF-8");
      }
    }
  }

  /** The names in arguments and files, which no other program shares. */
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
