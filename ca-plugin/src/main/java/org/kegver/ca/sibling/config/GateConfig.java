package org.kegver.ca.sibling.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Rules;
import org.kegver.ca.sibling.Ruling.Mode;

/** A configuration that has passed every check, with the files that it names already read. */
public record GateConfig(
    List<Parameters> parameters,
    Policy policy,
    Verifier verifier,
    Rules rules,
    Mode defaultMode,
    Map<String, Mode> profiles,
    Path auditLog,
    Path archive) {
  /** Reads a configuration once. */
  public static GateConfig read(Path file) {
    return new ConfigWatcher(file).current();
  }

  public Mode mode(String profile) {
    return profiles.getOrDefault(profile, defaultMode);
  }
}
