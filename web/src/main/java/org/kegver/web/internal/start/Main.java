package org.kegver.web.internal.start;

import java.util.Arrays;

/** Starts the service, or a command that needs its settings. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (arguments.length > 0 && arguments[0].equals("database")) {
      System.exit(
          DatabaseCommand.run(
              System.out, System.err, Arrays.copyOfRange(arguments, 1, arguments.length)));
    }
    if (arguments.length > 0 && arguments[0].equals("ca-csr")) {
      System.exit(
          CsrCommand.run(
              System.out, System.err, Arrays.copyOfRange(arguments, 1, arguments.length)));
    }
    // The launchers pass the whole command line, since a batch file cannot drop its first word.
    int first = arguments.length > 0 && arguments[0].equals("serve") ? 1 : 0;
    Serve.run(System.out, System.err, Arrays.copyOfRange(arguments, first, arguments.length))
        .ifPresent(System::exit);
  }
}
