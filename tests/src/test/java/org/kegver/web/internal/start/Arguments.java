package org.kegver.web.internal.start;

/** Lets the fuzzer into this package. */
public final class Arguments {
  private Arguments() {}

  public static void read(String... arguments) {
    Options.of(arguments);
  }
}
