package org.kegver.tests;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.kegver.sibling.base.Json;

/**
 * Let's Encrypt's test server, with certbot as its client. It validates no name, so it calls
 * nobody.
 */
final class Pebble implements AutoCloseable {
  private final Path certbot = Programs.require("certbot");
  private final Programs programs;
  private final Running process;
  private final String address;

  Pebble(Path folder) throws IOException {
    Path pebble = Programs.require("pebble");
    programs =
        Programs.in(folder)
            .withVariable("PEBBLE_VA_ALWAYS_VALID", "1")
            .withVariable("PEBBLE_VA_NOSLEEP", "1")
            .withVariable("PEBBLE_WFE_NONCEREJECT", "0")
            .withVariable("no_proxy", "127.0.0.1")
            .withVariable("REQUESTS_CA_BUNDLE", folder.resolve("pebble.pem").toString());
    programs
        .run(
            "openssl",
            Programs.words(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble -addext subjectAltName=IP:127.0.0.1 -keyout pebble.key -out pebble.pem"))
        .assertStatus(0);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    Json settings =
        new Json()
            .put("listenAddress", address)
            .put("certificate", "pebble.pem")
            .put("privateKey", "pebble.key");
    Files.writeString(folder.resolve("pebble.json"), new Json().put("pebble", settings).toString());
    process = programs.start(pebble, "-config", "pebble.json");
    process.until(() -> process.out().contains("ACME directory available"));
  }

  /** Writes NAME.pem, NAME-chain.pem and NAME-fullchain.pem. */
  void certify(String csr, String name) {
    String line =
        "certonly -n --agree-tos --register-unsafely-without-email --manual --manual-auth-hook true"
            + " --config-dir certbot --work-dir certbot --logs-dir certbot --server https://%1$s/dir --csr %2$s"
            + " --cert-path %3$s.pem --chain-path %3$s-chain.pem --fullchain-path %3$s-fullchain.pem";
    programs.run(certbot, Programs.words(line.formatted(address, csr, name))).assertStatus(0);
  }

  @Override
  public void close() {
    process.close();
  }
}
