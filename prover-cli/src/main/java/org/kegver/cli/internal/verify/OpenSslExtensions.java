package org.kegver.cli.internal.verify;

import java.util.ArrayList;
import java.util.List;
import org.kegver.Receipt;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Request;

/** A file for {@code -extfile} of {@code openssl x509 -req} and {@code openssl ca}. */
public final class OpenSslExtensions {
  private OpenSslExtensions() {}

  /**
   * The Receipt and the request's names. Both go as DER, so that no name can be read as a setting.
   * A comment ends in a quote, since a backslash at its end would join it to the next line.
   */
  public static String write(Request request, Receipt receipt) {
    List<String> lines = new ArrayList<>();
    lines.add("# For the key with the hash " + request.key().hash().hex());
    if (!request.names().isEmpty()) {
      lines.add(
          "# The key was made for these names. That does not show that the sender owns them.");
      String unfit =
          "the request's names cannot go into a certificate, so no Receipt was written: ";
      for (String name :
          AltName.texts(FormatException.asInput(unfit, () -> AltName.decode(request.names())))) {
        lines.add("#   \"" + Text.printable(name) + "\"");
      }
      boolean critical = request.subject().isEmpty();
      lines.add(
          "subjectAltName = " + (critical ? "critical," : "") + "DER:" + request.names().hex());
    }
    lines.add("# The KEGVER Receipt");
    lines.add(Receipt.OID + " = DER:" + Bytes.of(receipt.encoded()).hex());
    return String.join("\n", lines) + "\n";
  }
}
