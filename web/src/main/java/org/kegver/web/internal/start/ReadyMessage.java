package org.kegver.web.internal.start;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.PublicAddresses;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.TlsSettings;
import org.kegver.web.internal.tls.ServerTls;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The message printed when the service is ready. It names secrets' files, but shows no secret. */
@Component
record ReadyMessage(
    DataFolder folder,
    TlsSettings settings,
    ServerTls tls,
    Accounts accounts,
    Environment environment,
    DemoCode demo,
    CaKeys caKeys,
    PublicAddresses addresses,
    Issuer issuer) {

  /** Prints in one write, so that a script that waits for the first line finds the rest. */
  void print(PrintStream stream) {
    stream.print(String.join(System.lineSeparator(), lines()) + System.lineSeparator());
    stream.flush();
  }

  private List<String> lines() {
    List<String> lines = new ArrayList<>();
    String host = settings.names().get(0);
    String url =
        "https://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + environment.getProperty("local.server.port");
    lines.add("KEGVER is ready.");
    lines.add("  Pages:           " + url + "/");
    if (folder.has(FirstStart.PASSWORD_FILE)
        && accounts.hasPassword(
            FirstStart.ADMIN, folder.line(FirstStart.PASSWORD_FILE, () -> ""))) {
      lines.add(
          "  Sign in:         as admin, with the password in " + path(FirstStart.PASSWORD_FILE));
    }
    lines.add("  TLS fingerprint: " + Pki.der(tls.pin()).sha256().hex());
    caKeys.presentId().ifPresent(id -> lines.add("  CRL:             " + addresses.crlUrl(id)));
    if (!issuer.issues()) {
      lines.add("This service verifies keys, and issues no certificates.");
      lines.add(
          "Make a host a code on the pages or with `kegver codes`. It then runs `kegver request --plain-out`, and takes that CSR to your CA.");
    } else if (demo.works()) {
      lines.add("To get a key and a certificate, run:");
      lines.add(
          "  %s enroll --ca %s --ca-file %s --code-file %s --out demo"
              .formatted(
                  Text.shellWord(System.getenv().getOrDefault("KEGVER_COMMAND", "kegver")),
                  url,
                  path("tls.pem"),
                  path(DemoCode.FILE)));
    } else {
      lines.add("To let a host enroll, make it a code on the pages or with `kegver codes`.");
    }
    return lines;
  }

  private String path(String file) {
    return Text.shellWord(folder.file(file).toString());
  }
}
