package org.kegver.cli.internal.shell;

import java.util.Locale;
import org.kegver.InputException;

/** Checks of an option's value that several commands make, so that each says the same. */
public final class OptionValues {
  private OptionValues() {}

  public static void requireWithin(String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw new InputException(option + " takes " + min + " to " + max + ", not " + value);
    }
  }

  public static void requireAtLeast(String option, int value, int min) {
    if (value < min) {
      throw new InputException(option + " takes at least " + min + ", not " + value);
    }
  }

  /** A SHA-256 in lower case, from the forms in which we, OpenSSL and keytool print one. */
  public static String fingerprint(String option, String text) {
    String digits =
        text.toLowerCase(Locale.ROOT).replaceAll("^\\s*sha-?256( fingerprint)?[:=]|[:\\s]", "");
    if (!digits.matches("[0-9a-f]{64}")) {
      throw new InputException(option + " takes all 64 hexadecimal digits of a SHA-256");
    }
    return digits;
  }
}
