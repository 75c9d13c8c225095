package org.kegver.web.internal.start;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.issuer.PublicAddresses;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.TlsSettings;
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
    PublicAddresses addresses) {

  /** Prints in one write, so that a script that waits for the first line finds the rest. */
  void print(PrintStream stream) {
    StringWriter text = new StringWriter();
    write(new PrintWriter(text));
    stream.print(text);
    stream.flush();
  }

  private void write(PrintWriter out) {
    String host = settings.names().get(0);
    String url =
        "https://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + environment.getProperty("local.server.port");
    out.println("KEGVER is ready.");
    out.println("  Pages:           " + url + "/");
    if (folder.has(FirstStart.PASSWORD_FILE)
        && accounts.hasPassword(
            FirstStart.ADMIN, folder.line(FirstStart.PASSWORD_FILE, () -> ""))) {
      out.println(
          "  Sign in:         as "
              + FirstStart.ADMIN
              + ", with the password in "
              + path(FirstStart.PASSWORD_FILE));
    }
    out.println("  TLS fingerprint: " + Pki.der(tls.certificate()).sha256().hex());
    caKeys.presentId().ifPresent(id -> out.println("  CRL:             " + addresses.crlUrl(id)));
    if (demo.works()) {
      out.println("To get a key and a certificate, run:");
      out.println(
          "  %s enroll --ca %s --ca-file %s --code-file %s --out demo"
              .formatted(
                  Text.shellWord(System.getenv().getOrDefault("KEGVER_COMMAND", "kegver")),
                  url,
                  path("tls.pem"),
                  path(DemoCode.FILE)));
    } else {
      out.println("To let a host enroll, make it a code on the pages or with `kegver codes`.");
    }
  }

  private String path(String file) {
    return Text.shellWord(folder.file(file).toString());
  }
}
