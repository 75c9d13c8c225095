package org.kegver.cli.internal.offload;

import org.kegver.InputException;
import picocli.CommandLine.Option;

/** The flag without which no command makes or uses an unbalanced key. */
final class Experimental {
  @Option(
      names = "--experimental",
      description = "Accept that the security of unbalanced keys rests on unproved assumptions.")
  boolean accepted;

  void require() {
    if (!accepted) {
      throw new InputException(
          "unbalanced keys are experimental: their strength is an estimate, and one that a single"
              + " server helps to make also rests on the unproved (p-1)-multiple assumption; read"
              + " docs/internals/experimental-keys.md, and add --experimental");
    }
  }
}
