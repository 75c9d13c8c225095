package org.kegver.web.internal.start;

import java.util.Arrays;

/** Starts the service. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // The launchers pass the whole command line, since a batch file cannot drop its first word.
    int first = arguments.length > 0 && arguments[0].equals("serve") ? 1 : 0;
    Serve.run(System.out, System.err, Arrays.copyOfRange(arguments, first, arguments.length))
        .ifPresent(System::exit);
  }
}
