package org.kegver.cli.internal.offload;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.kegver.protocols.internal.experimental.KeygenBench;
import org.kegver.protocols.internal.offload.CryptoServer;

/** The part of {@code kegver offload bench} that is about making keys. */
final class KeygenSection {
  /** The section takes about this long at the least, so a shorter benchmark leaves it out. */
  static final int LEAST_SECONDS = 10;

  private static final double MILLIS_PER_SECOND = 1000;

  private KeygenSection() {}

  /** Measures each method for about this long. */
  static void print(PrintWriter out, List<? extends CryptoServer> servers, Duration each) {
    out.printf(
        "%n%-40s%8s%8s%8s%10s%n",
        "Making a key: client's CPU, in ms", "alone", "aided", "gain", "wait, s");
    for (KeygenBench.Row row : new KeygenBench(servers, each).run()) {
      out.printf(
          Locale.ROOT,
          "  %-38s%8.0f%8.0f%8.2f%10.1f%n",
          row.key() + "; " + row.method(),
          row.alone(),
          row.aided(),
          row.alone() / row.aided(),
          row.clock() / MILLIS_PER_SECOND);
    }
  }
}
