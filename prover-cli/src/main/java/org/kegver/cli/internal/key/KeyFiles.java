package org.kegver.cli.internal.key;

import java.io.PrintWriter;
import java.util.Optional;
import org.kegver.Prover;
import org.kegver.Report;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.Request;

/** The two files of a new key. The key is written first: a request without it is worthless. */
record KeyFiles(Shell shell, Output key, Output request) {
  private interface Match {
    boolean test(byte[] file) throws FormatException;
  }

  void write(Prover.Result result, Optional<char[]> password) {
    key.write(keyPem(result, password));
    request.write(result.requestPem());
  }

  /** Writes whichever file a run that was killed did not get to, and keeps what it did write. */
  void complete(Prover.Result result, Optional<char[]> password) {
    boolean hasKey = holds(key, file -> pkcs8(file, password).equals(pkcs8(result)));
    boolean hasRequest = holds(request, file -> isRequestFor(result, Request.read(file)));
    if (!hasKey) {
      key.write(keyPem(result, password));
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
  private boolean holds(Output output, Match match) {
    if (output.exists() && shell.read(output.name(), file -> matches(match, file))) {
      return true;
    }
    output.requireAbsent();
    return false;
  }

  private static boolean matches(Match match, byte[] file) {
    try {
      return match.test(file);
    } catch (FormatException somethingElse) {
      return false;
    }
  }

  private static boolean isRequestFor(Prover.Result result, Request found) throws FormatException {
    Request ours = Request.read(result.request());
    found.signed().verify(ours.key());
    return found.subject().equals(ours.subject())
        && found.names().equals(ours.names())
        && found.transcript().isPresent();
  }

  private static String keyPem(Prover.Result result, Optional<char[]> password) {
    return password.map(result::privateKeyPem).orElseGet(result::privateKeyPem);
  }

  private static Bytes pkcs8(Prover.Result result) {
    return Bytes.of(result.keyPair().getPrivate().getEncoded());
  }

  private static Bytes pkcs8(byte[] file, Optional<char[]> password) throws FormatException {
    return Bytes.of(
        (password.isPresent()
                ? PrivateKeys.read(file, password::orElseThrow)
                : PrivateKeys.read(file))
            .getEncoded());
  }
}
