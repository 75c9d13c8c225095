package org.kegver.cli.internal;

import java.util.Properties;
import org.kegver.cli.internal.shell.Shell;

/** Starts the kegver command. */
public final class KegverMain {
  private KegverMain() {}

  public static void main(String[] arguments) {
    skipNeedlessSearches();
    int status = Cli.run(Shell.ofProcess(), arguments);
    stopHttpClients();
    System.exit(status);
  }

  /**
   * An exiting JVM waits 300 ms for threads in native code, which is where an HTTP client's thread
   * sleeps. Java 17 has no method to close a client, but its thread ends when it is interrupted.
   */
  private static void stopHttpClients() {
    Thread[] threads = new Thread[Thread.activeCount()];
    int count = Thread.enumerate(threads);
    for (int i = 0; i < count; i++) {
      if (threads[i].getName().endsWith("-SelectorManager")) {
        threads[i].interrupt();
      }
    }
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
