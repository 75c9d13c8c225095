package org.kegver.cli.internal.shell;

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
}
