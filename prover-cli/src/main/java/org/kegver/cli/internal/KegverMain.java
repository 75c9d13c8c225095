package org.kegver.cli.internal;

import java.util.Properties;
import org.kegver.cli.internal.shell.Shell;

/** Starts the kegver command. */
public final class KegverMain {
  private KegverMain() {}

  public static void main(String[] arguments) {
    skipNeedlessSearches();
    System.exit(Cli.run(Shell.ofProcess(), arguments));
  }

  /** Libraries look for these at every start. Only the owner of a JVM may set its properties. */
  private static void skipNeedlessSearches() {
    Properties properties = System.getProperties();
    // Picocli would open every jar in search of Groovy.
    properties.putIfAbsent("picocli.disable.closures", "true");
    // JNA would run `ldconfig` to list the folders that the system's loader searches anyway.
    properties.putIfAbsent("jna.platform.library.path", "");
  }
}
