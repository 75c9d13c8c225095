package org.kegver.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.kegver.tests.Programs.words;

import org.kegver.tests.Programs.Result;

/** OpenSSL 3 or later. The program of that name on macOS is LibreSSL, with other options. */
record Openssl(Programs programs) {
  /** Skips the test unless it is installed. */
  Openssl {
    String version = programs.run("openssl", "version").out();
    assumeTrue(version.matches("(?s)OpenSSL [3-9].*"), "OpenSSL 3 is needed, not " + version);
  }

  /** Runs a command line that must succeed, and gives all that it printed. */
  String run(String line) {
    Result result = programs.run("openssl", words(line)).assertStatus(0);
    return result.out() + result.err();
  }
}
