package org.kegver.example;

import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;
import org.apache.tomcat.util.net.SSLUtil;
import org.kegver.KeyType;
import org.kegver.client.RenewingCertificate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot server that keeps its certificate in a folder, and asks each client for one. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class HelloServer {
  private static final Logger LOG = LoggerFactory.getLogger(HelloServer.class);

  public static void main(String[] arguments) {
    SpringApplication.run(HelloServer.class, arguments);
  }

  /** Spring closes it when the application stops. */
  @Bean
  RenewingCertificate certificate(@Value("${ca}") String ca) {
    return RenewingCertificate.builder()
        .ca(ca)
        .caFile(Path.of("tls.pem"))
        .codeFile(Path.of("server-code.txt"))
        .keyType(KeyType.EC_P256)
        .folder(Path.of("server-certificate"))
        .onRenewal(renewed -> LOG.info("Renewed until {}", renewed.getNotAfter()))
        .onFailure(failure -> LOG.warn("Not renewed: {}", failure.getMessage()))
        .start();
  }

  /** Tomcat reads a key store or an SSL bundle only once, so it gets the context itself. */
  @Bean
  TomcatConnectorCustomizer mutualTls(RenewingCertificate certificate) {
    return connector -> {
      SSLHostConfig host = new SSLHostConfig();
      host.setCertificateVerification("required");
      SSLHostConfigCertificate own =
          new SSLHostConfigCertificate(host, SSLHostConfigCertificate.Type.UNDEFINED);
      own.setSslContext(
          SSLUtil.createSSLContext(
              certificate.sslContext(), certificate.keyManager(), certificate.trustManager()));
      host.addCertificate(own);
      connector.addSslHostConfig(host);
      connector.setScheme("https");
      connector.setSecure(true);
      ((Http11NioProtocol) connector.getProtocolHandler()).setSSLEnabled(true);
    };
  }

  /** Every holder of a certificate from the CA gets here. A real server checks its names too. */
  @GetMapping(path = "/", produces = "text/plain")
  String hello(HttpServletRequest request) {
    X509Certificate[] chain =
        (X509Certificate[]) request.getAttribute("jakarta.servlet.request.X509Certificate");
    return "Hello, client %X".formatted(chain[0].getSerialNumber());
  }
}
