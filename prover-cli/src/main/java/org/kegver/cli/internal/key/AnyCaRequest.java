package org.kegver.cli.internal.key;

import java.io.PrintWriter;
import java.security.PrivateKey;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.KeyChoices;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.Request;

/**
 * {@code kegver request --plain-out}. The key and its request are on disk before the service sees
 * them, so a second run finishes the first. The plain CSR exists only for a recorded key.
 */
record AnyCaRequest(ClientContext context, KeyFiles files, Output plain) {
  private record Made(Request request, PrivateKey key) {}

  void checkFiles() {
    if (isBegun()) {
      Output.requireNew(plain);
    } else {
      Output.requireNew(files.key(), files.request(), plain);
    }
  }

  void run(ServiceClient client, KeyChoices choices) {
    Made made = isBegun() ? read(choices) : make(client, choices);
    Bytes csr =
        FormatException.asInput(files.key() + ": ", () -> PlainRequests.of(made.request, made.key));
    ServiceClient.RecordedKey recorded =
        client.recordKey(FileKind.REQUEST.pem(made.request.encoded()));
    plain.write(FileKind.REQUEST.pem(csr));
    PrintWriter out = Output.messages(files.shell(), files.key(), files.request(), plain);
    out.println("Key:       " + files.key() + " (keep it secret)");
    out.println("Request:   " + files.request() + " (keep it confidential; it holds the proof)");
    out.println("Plain CSR: " + plain + " (send it to your CA)");
    TextLayout.paragraph(
        out,
        "",
        "The service has verified the key, as enrollment "
            + recorded.enrollment()
            + ". The CSR serves for renewals until "
            + Text.printable(recorded.certifyUntil())
            + ". Return each certificate with `kegver hand-back`.");
  }

  private boolean isBegun() {
    return files.key().exists() && files.request().exists();
  }

  private Made make(ServiceClient client, KeyChoices choices) {
    Optional<char[]> password = context.newPassword();
    Prover.Result result = client.makeKey(choices);
    files.write(result, password);
    return new Made(
        FormatException.asInput(() -> Request.read(result.request())),
        result.keyPair().getPrivate());
  }

  private Made read(KeyChoices choices) {
    Request request =
        files
            .shell()
            .read(
                files.request().name(), file -> FormatException.asInput(() -> Request.read(file)));
    if (!choices.areMetBy(request.key(), Names.of(request))) {
      throw new InputException(
          files.request()
              + " exists, and has other names or another key type; for a new key, name new files");
    }
    context.note("finishing with the key in " + files.key() + "; no new key is made");
    return new Made(
        request,
        files
            .shell()
            .read(files.key().name(), file -> PrivateKeys.read(file, context::existingPassword)));
  }
}
