package org.kegver.web.internal.security;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;
import org.apache.tomcat.util.net.SSLUtil;
import org.apache.tomcat.util.net.jsse.JSSEImplementation;
import org.apache.tomcat.util.net.jsse.JSSEUtil;
import org.kegver.web.internal.data.CaCertificates;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/**
 * Lets a certificate without clientAuth through the handshake, so that a server can renew its own.
 * Such a certificate then authenticates only if it is in the ledger, since {@link CaCertificates}
 * vouches for none. Tomcat takes no trust manager from Spring, hence the subclasses.
 */
@Component
final class RenewalTls implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {
  @Override
  public void customize(ConfigurableTomcatWebServerFactory factory) {
    factory.addConnectorCustomizers(
        connector ->
            ((AbstractHttp11Protocol<?>) connector.getProtocolHandler())
                .setSslImplementationName(Implementation.class.getName()));
  }

  /** Tomcat makes this by its name, so it must be public. */
  public static final class Implementation extends JSSEImplementation {
    @Override
    public SSLUtil getSSLUtil(SSLHostConfigCertificate certificate) {
      return new JSSEUtil(certificate) {
        @Override
        public TrustManager[] getTrustManagers() throws Exception {
          TrustManager[] usual = super.getTrustManagers();
          return usual == null
              ? usual
              : new TrustManager[] {new AnyPurpose((X509TrustManager) usual[0])};
        }
      };
    }
  }

  private record AnyPurpose(X509TrustManager usual) implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      if (CaCertificates.isForClients(chain[0])) {
        usual.checkClientTrusted(chain, authType);
        return;
      }
      List<X509Certificate> anchors = List.of(getAcceptedIssuers());
      List<X509Certificate> path =
          Arrays.stream(chain).takeWhile(link -> !anchors.contains(link)).toList();
      if (path.isEmpty()) {
        throw new CertificateException("a CA's own certificate is no client certificate");
      }
      try {
        CaCertificates.validate(path, anchors, Instant.now());
      } catch (GeneralSecurityException e) {
        throw new CertificateException(e);
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      usual.checkServerTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return usual.getAcceptedIssuers();
    }
  }
}
