package org.kegver.ca.internal.config;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;

/** Keeps a configuration current. It never falls back on an older one, which may be laxer. */
public final class ConfigWatcher {
  /**
   * A failure may pass with no file changing, but reading large blocklists each time would stall.
   */
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Path file;
  private @Nullable Sources sources;
  private @Nullable GateConfig config;
  private String failure = "";
  private long readAt;

  public ConfigWatcher(Path file) {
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
    Sources read = new Sources();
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
