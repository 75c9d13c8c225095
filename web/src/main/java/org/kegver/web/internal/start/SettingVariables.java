package org.kegver.web.internal.start;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Finds the variables that look like settings of the service, but that nothing reads. */
final class SettingVariables {
  /** The variables of the launcher, the gate, the {@code kegver renew} hook and the data folder. */
  private static final Set<String> OTHERWISE_READ =
      Set.of(
          "KEGVER_CHECK_JAVA",
          "KEGVER_COMMAND",
          "KEGVER_CONFIG",
          "KEGVER_DATA",
          "KEGVER_DIR",
          "KEGVER_WEB_LIB");

  /** What Kubernetes sets for each service whose name is kegver, or begins with kegver-. */
  private static final Pattern OF_KUBERNETES =
      Pattern.compile(
          "KEGVER_PORT|KEGVER_(\\w+_)?(SERVICE_HOST|SERVICE_PORT(_\\w+)?|PORT_\\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)");

  /** Kubernetes also sets KEGVER_DB_PORT. Only its value tells it from KEGVER_SERVER_PORT=8443. */
  private static final Pattern ADDRESS = Pattern.compile("(tcp|udp|sctp)://.+");

  private static final Pattern INDEX = Pattern.compile(".*_(\\d{1,9})_?");

  /** A setting of the service, and whether it holds several values. */
  record Setting(ConfigurationPropertyName name, boolean list) {}

  private SettingVariables() {}

  /**
   * The names of the variables that would be ignored, in order.
   *
   * @param values of all settings and variables, whose placeholders may name any variable
   */
  static List<String> unknown(
      Map<String, Object> variables, List<Setting> settings, List<String> values) {
    return variables.keySet().stream()
        .filter(name -> name.matches("(?is)kegver[._-].*"))
        .filter(name -> !OTHERWISE_READ.contains(name))
        .filter(name -> !isOfKubernetes(name, String.valueOf(variables.get(name))))
        .filter(name -> values.stream().noneMatch(value -> hasPlaceholder(value, name)))
        .filter(name -> settings.stream().noneMatch(setting -> gives(name, setting)))
        .sorted()
        .toList();
  }

  /**
   * The variables of Kubernetes that Spring would take for a setting. A service named
   * kegver-ca-http, for one, sets KEGVER_CA_HTTP_PORT.
   */
  static List<String> misread(Map<String, Object> variables, List<Setting> settings) {
    return variables.keySet().stream()
        .filter(name -> isOfKubernetes(name, String.valueOf(variables.get(name))))
        .filter(name -> settings.stream().anyMatch(setting -> gives(name, setting)))
        .toList();
  }

  private static boolean isOfKubernetes(String name, String value) {
    return OF_KUBERNETES.matcher(name).matches()
        || (name.endsWith("_PORT") && ADDRESS.matcher(value).matches());
  }

  /** Spring takes ${kegver.db-password} for KEGVER_DB_PASSWORD too. */
  private static boolean hasPlaceholder(String value, String name) {
    String text = canonical(value);
    String start = "${" + canonical(name);
    return text.contains(start + "}") || text.contains(start + ":");
  }

  private static String canonical(String text) {
    return text.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  /** Whether the variable sets the setting. Spring is asked, as it accepts several spellings. */
  private static boolean gives(String variable, Setting setting) {
    ConfigurationPropertySource alone =
        ConfigurationPropertySources.from(
                new SystemEnvironmentPropertySource(
                    StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                    Map.of(variable, "")))
            .iterator()
            .next();
    Matcher index = INDEX.matcher(variable);
    return alone.getConfigurationProperty(
            setting.list() && index.matches()
                ? setting.name().append("[" + index.group(1) + "]")
                : setting.name())
        != null;
  }
}
