package org.kegver.cli.internal.key;

import java.io.PrintWriter;
import java.util.Optional;
import java.util.function.Predicate;
import org.kegver.Prover;
import org.kegver.Report;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.Request;

/** The two files of a new key. The key is written first: a request without it is worthless. */
record KeyFiles(Shell shell, Output key, Output request) {

  /** Writes both files, but keeps any that a killed run wrote for this key. */
  void write(Prover.Result result, Optional<char[]> password) {
    boolean hasKey =
        holds(key, file -> PrivateKeys.holds(file, result.keyPair().getPrivate(), password));
    boolean hasRequest = holds(request, file -> isRequestFor(result, file));
    if (!hasKey) {
      key.write(password.map(result::privateKeyPem).orElseGet(result::privateKeyPem));
    }
    if (!hasRequest) {
      request.write(result.requestPem());
    }
  }

  void summarise(Prover.Result result) {
    Report report = result.report();
    PrintWriter out = Output.messages(shell, key, request);
    out.println("Key:     " + key + " (" + report.keyType().orElseThrow() + "; keep it secret)");
    out.println("Request: " + request + " (send it to the CA)");
    TextLayout.names(out, "", report.subject().orElseThrow(), report.names());
    TextLayout.paragraph(out, "", report.reason());
  }

  /** Whether the file is there and matches. One that is there and does not match is an error. */
  private boolean holds(Output output, Predicate<byte[]> matches) {
    if (output.exists() && shell.read(output.name(), matches::test)) {
      return true;
    }
    output.requireAbsent();
    return false;
  }

  private static boolean isRequestFor(Prover.Result result, byte[] file) {
    try {
      Request ours = Request.read(result.request());
      Request found = Request.read(file);
      found.signed().verify(ours.key());
      return found.subject().equals(ours.subject())
          && found.names().equals(ours.names())
          && found.transcript().isPresent();
    } catch (FormatException somethingElse) {
      return false;
    }
  }
}
