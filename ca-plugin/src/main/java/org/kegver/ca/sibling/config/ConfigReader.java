package org.kegver.ca.sibling.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Rules;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.ConfigFile;
import org.kegver.sibling.format.ConfigFile.Setting;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.protocol.ProtocolFields;

/** Reads a configuration and all that it names, and refuses whatever it does not understand. */
record ConfigReader(Path folder, ConfigFile settings, ConfigWatcher sources) {
  private static final String PROFILE = "profile.";
  private static final List<String> KNOWN =
      List.of(
          "parameters",
          "trapdoor",
          "audit-log",
          "archive",
          "mode",
          "key-types",
          "require-ticket",
          "max-ticket-days",
          "max-attempt",
          "blocklist");

  /** Reads the configuration. Each file is added to {@code sources}, even if reading fails. */
  static GateConfig read(Path file, ConfigWatcher sources) {
    sources.note(file);
    Path folder = DurableFiles.folderOf(file);
    return BoundedReads.read(
        file,
        content -> new ConfigReader(folder, ConfigFile.ofAssignments(content), sources).read());
  }

  private GateConfig read() {
    Map<String, Mode> profiles = new HashMap<>();
    for (Setting setting : settings.all()) {
      if (setting.name().startsWith(PROFILE) && !setting.name().equals(PROFILE)) {
        String profile =
            setting.parse(mode -> ConfigFile.unquoted(setting.name().substring(PROFILE.length())));
        if (profiles.put(profile, setting.parse(ConfigReader::mode)) != null) {
          throw setting.error("this profile already has a mode");
        }
      } else if (!KNOWN.contains(setting.name())) {
        throw setting.error(
            "there is no such setting; use " + String.join(", ", KNOWN) + " or profile.NAME");
      }
    }
    List<Parameters> parameters =
        files("parameters").stream()
            .map(file -> BoundedReads.read(file, Parameters::read))
            .toList();
    if (parameters.isEmpty()) {
      throw ConfigFile.missing("parameters");
    }
    Path auditLog = settings.required("audit-log").parse(value -> ConfigFile.path(folder, value));
    Path archive = settings.required("archive").parse(value -> ConfigFile.path(folder, value));
    if (archive.normalize().startsWith(auditLog.normalize())) {
      throw settings.required("audit-log").error("it must be a file, but the archive lies there");
    }
    Policy policy = policy();
    return new GateConfig(
        parameters,
        policy,
        Verifier.of(withTrapdoors(parameters)).withPolicy(policy),
        Rules.withBlocklists(blocklists()),
        settings
            .optional("mode")
            .map(setting -> setting.parse(ConfigReader::mode))
            .orElse(Mode.ENFORCE),
        Map.copyOf(profiles),
        auditLog,
        archive);
  }

  /** Leaves folders unexpanded, since only the blocklist reader knows which files to skip. */
  private List<Path> blocklists() {
    List<Path> lists = new ArrayList<>();
    for (Setting setting : settings.each("blocklist")) {
      Path list = setting.parse(value -> ConfigFile.path(folder, value));
      setting.parse(value -> sources.expand(list));
      lists.add(list);
    }
    return lists;
  }

  private List<Parameters> withTrapdoors(List<Parameters> parameters) {
    List<Parameters> sets = parameters;
    for (Path file : files("trapdoor")) {
      List<Parameters> before = sets;
      sets = BoundedReads.read(file, trapdoor -> ProtocolFields.attachTrapdoor(before, trapdoor));
    }
    return sets;
  }

  private Policy policy() {
    // Offline mode does not protect against a bad random generator, so the operator must opt in.
    Policy policy = Policy.DEFAULT.withRequireTicket(true);
    policy = apply(policy, "key-types", ConfigReader::keyTypes, policy::withKeyTypes);
    policy = apply(policy, "require-ticket", ConfigReader::bool, policy::withRequireTicket);
    policy =
        apply(
            policy,
            "max-ticket-days",
            days -> Duration.ofDays(number(days)),
            policy::withMaxTicketAge);
    return apply(policy, "max-attempt", ConfigReader::number, policy::withMaxAttempt);
  }

  private <T> Policy apply(
      Policy unset, String name, Function<String, T> parser, Function<T, Policy> with) {
    return settings
        .optional(name)
        .map(setting -> setting.parse(parser.andThen(with)))
        .orElse(unset);
  }

  /** The files of a setting that may be repeated, and may name a folder. */
  private List<Path> files(String name) {
    List<Path> files = new ArrayList<>();
    for (Setting setting : settings.each(name)) {
      files.addAll(setting.parse(value -> sources.expand(ConfigFile.path(folder, value))));
    }
    return files;
  }

  private static Mode mode(String value) {
    return Text.constant(Mode.values(), value.toLowerCase(Locale.ROOT))
        .orElseThrow(
            () -> new InputException(Text.quote(value) + " is not enforce, if-present or audit"));
  }

  private static Set<KeyType> keyTypes(String value) {
    return Arrays.stream(value.split("[,\\s]+", -1))
        .filter(code -> !code.isEmpty())
        .map(KeyType::of)
        .collect(Collectors.toSet());
  }

  private static boolean bool(String value) {
    if (!value.matches("(?i)true|false")) {
      throw new InputException(Text.quote(value) + " is neither true nor false");
    }
    return Boolean.parseBoolean(value);
  }

  private static int number(String value) {
    if (!value.matches("0*[1-9]\\d{0,8}")) {
      throw new InputException(Text.quote(value) + " is not a whole number from 1 to 999999999");
    }
    return Integer.parseInt(value);
  }
}
