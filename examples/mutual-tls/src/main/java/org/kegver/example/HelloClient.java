package org.kegver.example;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import org.kegver.KeyType;
import org.kegver.client.RenewingCertificate;

/** A client that keeps its key in memory, and calls the server until a request fails. */
public final class HelloClient {
  private HelloClient() {}

  /** Takes the URLs of the KEGVER service and of the server. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (RenewingCertificate certificate =
        RenewingCertificate.builder()
            .ca(arguments[0])
            .caFile(Path.of("tls.pem"))
            .codeFile(Path.of("client-code.txt"))
            .keyType(KeyType.EC_P256)
            .onFailure(failure -> System.out.println("Not renewed: " + failure.getMessage()))
            .start()) {
      HttpClient http = HttpClient.newBuilder().sslContext(certificate.sslContext()).build();
      HttpRequest request = HttpRequest.newBuilder(URI.create(arguments[1])).build();
      while (true) {
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        X509Certificate server =
            (X509Certificate) response.sslSession().orElseThrow().getPeerCertificates()[0];
        System.out.printf(
            "%d from server %X: %s%n",
            response.statusCode(), server.getSerialNumber(), response.body());
        Thread.sleep(100);
      }
    }
  }
}
