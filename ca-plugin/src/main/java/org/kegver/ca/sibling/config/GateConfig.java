package org.kegver.ca.sibling.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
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
  public Mode mode(String profile) {
    return profiles.getOrDefault(profile, defaultMode);
  }

  /** Reloads a configuration on change. It never falls back on an old one, which may be laxer. */
  public static final class Watcher {
    /**
     * A failure can end without any file changing, so a failed read is tried again. It waits this
     * long, since reading large blocklists for every request would stall the CA.
     */
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Path file;
    private @Nullable ConfigSources sources;
    private @Nullable GateConfig config;
    private String failure = "";
    private long readAt;

    public Watcher(Path file) {
      this.file = file;
    }

    /**
     * The configuration as its files stand now.
     *
     * @throws InputException if any of them is missing or broken
     */
    public synchronized GateConfig current() {
      if (sources == null
          || sources.haveChanged()
          || (config == null && System.nanoTime() - readAt > RETRY_NANOS)) {
        read();
      }
      if (config == null) {
        throw new InputException(failure);
      }
      return config;
    }

    private void read() {
      ConfigSources read = new ConfigSources();
      config = null;
      sources = null;
      try {
        config = ConfigReader.read(file, read);
      } catch (InputException e) {
        failure = e.getMessage();
      }
      sources = read;
      readAt = System.nanoTime();
    }
  }
}
