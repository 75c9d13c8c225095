package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.client.RenewingCertificate;

/** What peers see of a certificate that renews. ExampleTest does the same with engines. */
class LibraryTlsTest extends LibraryFixture {
  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void noSessionIsResumedAcrossARenewal(String protocol) throws Exception {
    RenewingCertificate host = inMemory(server);
    RenewingCertificate caller = inMemory(server);
    try (SSLServerSocket listener = listen(host.sslContext())) {
      listener.setEnabledProtocols(new String[] {protocol});
      Seen first = connect(listener, caller.sslContext());
      assertThat(connect(listener, caller.sslContext())).as("a resumed session").isEqualTo(first);

      host.renewNow();
      assertThat(connect(listener, caller.sslContext()).server())
          .isEqualTo(host.chain().get(0))
          .isNotEqualTo(first.server());

      caller.renewNow();
      assertThat(connect(listener, caller.sslContext()).client())
          .isEqualTo(caller.chain().get(0))
          .isNotEqualTo(first.client());
    }
  }

  @Test
  void anAliasKeepsItsKeyAndChainThroughARenewal() throws Exception {
    RenewingCertificate certificate = inMemory(server);
    X509ExtendedKeyManager keys = certificate.keyManager();
    String alias = keys.chooseEngineServerAlias("EC", null, null);
    PrivateKey key = keys.getPrivateKey(alias);
    List<X509Certificate> chain = certificate.chain();

    certificate.renewNow();

    assertThat(keys.getPrivateKey(alias)).isEqualTo(key);
    assertThat(keys.getCertificateChain(alias)).containsExactlyElementsOf(chain);
    String next = keys.chooseEngineClientAlias(new String[] {"RSA", "EC"}, null, null);
    assertThat(keys.getPrivateKey(next)).isNotEqualTo(key);
    assertThat(keys.getCertificateChain(next)).containsExactlyElementsOf(certificate.chain());
    assertThat(keys.chooseEngineServerAlias("RSA", null, null)).isNull();
  }

  @Test
  void onlyThePkixFactoryFollowsTheKeyStore() throws Exception {
    RenewingCertificate certificate = inMemory(server);
    KeyStore store = certificate.keyStore();
    X509KeyManager following = manager("PKIX", store);
    X509KeyManager once = manager("SunX509", store);
    X509Certificate first = offered(following);

    certificate.renewNow();

    assertThat(offered(following)).isEqualTo(certificate.chain().get(0)).isNotEqualTo(first);
    assertThat(offered(once)).isEqualTo(first);
    assertThatThrownBy(() -> store.deleteEntry(store.aliases().nextElement()))
        .isInstanceOf(KeyStoreException.class);
  }

  @Test
  @Tag("slow")
  void trustFollowsAChangeOfTheCaAndNoFurther() throws Exception {
    RenewingCertificate host;
    RenewingCertificate caller;
    int port;
    try (Server before = Server.start(file("data"))) {
      host = inMemory(before);
      caller = inMemory(before);
      port = before.port();
      // The service is killed, and this also waits for the first checks in the background.
      host.renewNow();
      caller.renewNow();
    }
    Files.delete(file("data/ca.pem"));
    Files.delete(file("data/ca-key.pem"));
    try (Server after = Server.start(file("data"), "--port=" + port);
        SSLServerSocket listener = listen(host.sslContext())) {
      caller.renewNow();
      assertThat(caller.chain().get(1)).isNotEqualTo(host.chain().get(1));

      assertThat(connect(listener, caller.sslContext()).client()).isEqualTo(caller.chain().get(0));
      assertThat(connect(listener, inMemory(after).sslContext()).server())
          .isEqualTo(host.chain().get(0));

      RenewingCertificate stranger = inMemory(server);
      SSLContext trusting = stranger.sslContext(host.trustManager());
      assertThatThrownBy(() -> connect(listener, trusting)).isInstanceOf(IOException.class);
      X509Certificate[] foreign = stranger.chain().toArray(X509Certificate[]::new);
      assertThatThrownBy(() -> host.trustManager().checkServerTrusted(foreign, "UNKNOWN"))
          .isInstanceOf(CertificateException.class);
    }
  }

  private static X509KeyManager manager(String algorithm, KeyStore store) throws Exception {
    KeyManagerFactory factory = KeyManagerFactory.getInstance(algorithm);
    factory.init(store, new char[0]);
    return (X509KeyManager) factory.getKeyManagers()[0];
  }

  private static X509Certificate offered(X509KeyManager keys) {
    return keys.getCertificateChain(keys.chooseServerAlias("EC", null, (Socket) null))[0];
  }
}
