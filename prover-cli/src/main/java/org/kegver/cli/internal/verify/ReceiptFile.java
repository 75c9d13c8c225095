package org.kegver.cli.internal.verify;

import java.io.PrintWriter;
import java.nio.file.Path;
import org.kegver.InputException;
import org.kegver.ca.sibling.Ruling;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.FormatException;

/** The file of {@code --receipt-out}. It must be new, so that no old one is signed by mistake. */
record ReceiptFile(Output output) {
  static ReceiptFile prepare(Shell shell, Path file, int requests) {
    if (requests != 1) {
      throw new InputException("--receipt-out is for one request, and " + requests + " were given");
    }
    Output output = Output.open(shell, file);
    Output.requireNew(output);
    return new ReceiptFile(output);
  }

  PrintWriter messages() {
    return Output.messages(output.shell(), output);
  }

  /** Writes nothing unless the request has earned a Receipt. */
  void write(Ruling ruling) {
    if (ruling.receipt().isPresent()) {
      output.write(
          FormatException.asInput(
              "the request's names cannot go into a certificate, so no Receipt was written: ",
              () ->
                  OpenSslExtensions.write(
                      ruling.request().orElseThrow(), ruling.receipt().orElseThrow())));
    }
  }
}
