package org.kegver.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.InvalidParameterException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.NoSuchPaddingException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RsaKeyFiles;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;

/** The provider as a program uses it, with no provider named in any call. */
@Timeout(120)
@Tag("slow")
class OffloadProviderTest {
  private static final byte[] MESSAGE = {1, 2, 3};
  private static final String OWN_KEY = "key site-encrypted.key;password-file password.txt;";

  @TempDir static Path folder;
  private static LoopbackServers loopback;
  private static Certificate certificate;
  private OffloadProvider provider = new OffloadProvider();

  /** A TLS server that knows nothing of KEGVER. It says its port, and answers two clients. */
  static final class PlainServer {
    private PlainServer() {}

    public static void main(String[] arguments) throws IOException {
      try (ServerSocket listener =
          SSLServerSocketFactory.getDefault()
              .createServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
        System.out.println(listener.getLocalPort());
        for (int i = 0; i < 2; i++) {
          try (Socket socket = listener.accept()) {
            socket.getOutputStream().write(socket.getInputStream().read() + 1);
          }
        }
      }
    }
  }

  @BeforeAll
  static void start() throws Exception {
    for (String name : List.of("site.crt", "site-encrypted.key", "password.txt")) {
      Files.copy(sample().resolve(name), folder.resolve(name));
    }
    CrtKey key =
        RsaKeyFiles.privateKey(
            Files.readAllBytes(folder.resolve("site-encrypted.key")), "pässwörd"::toCharArray);
    loopback = LoopbackServers.start(2, OffloadServerSettings.withWorkers(1), List.of(key));
    new SharedKeyFolder(folder).create(loopback.client());
    for (ServerEndpoint server : loopback.endpoints()) {
      Files.writeString(folder.resolve(server.certificate() + ".crt"), server.certificate().pem());
    }
    try (InputStream in = Files.newInputStream(folder.resolve("site.crt"))) {
      certificate = CertificateFactory.getInstance("X.509").generateCertificate(in);
    }
  }

  @AfterEach
  void remove() {
    Security.removeProvider(OffloadProvider.NAME);
    provider.close();
  }

  @AfterAll
  static void stop() {
    loopback.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        OWN_KEY + "server-learns key-and-message",
        "held-key site.crt;server-learns key-and-message",
        "held-key site.crt;server-learns key-only",
        OWN_KEY + "server-learns one-share"
      })
  void signsAndDecryptsAtEveryLevel(String lines) throws Exception {
    PrivateKey key = load(configured(lines));
    long before = computed();
    assertThat(List.of(verifies(key, "SHA256withRSA"), verifies(key, "RSASSA-PSS")))
        .containsOnly(true);
    Cipher sender = Cipher.getInstance("RSA/ECB/OAEPWithSHA-256AndMGF1Padding");
    sender.init(Cipher.ENCRYPT_MODE, certificate.getPublicKey());
    byte[] ciphertext = sender.doFinal(MESSAGE);
    Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-256AndMGF1Padding");
    cipher.init(Cipher.DECRYPT_MODE, key);
    assertThat(cipher.doFinal(ciphertext)).isEqualTo(MESSAGE);
    ciphertext[200]++;
    assertThatThrownBy(() -> cipher.doFinal(ciphertext)).isInstanceOf(BadPaddingException.class);
    assertThat(computed() - before).isEqualTo(lines.endsWith("one-share") ? 8 : 4);
    assertThat(key.getEncoded()).isNull();
  }

  @Test
  void offersNoDecryptionWhosePaddingIsAnOracle() {
    for (String name : List.of("RSA", "RSA/ECB/PKCS1Padding", "RSA/ECB/NoPadding")) {
      assertThatThrownBy(() -> Cipher.getInstance(name, provider))
          .isInstanceOfAny(NoSuchAlgorithmException.class, NoSuchPaddingException.class);
    }
  }

  @Test
  void anUnchangedProgramShakesHandsThroughTheServers() throws Exception {
    configured("held-key site.crt;server-learns key-only");
    Path security = folder.resolve("java.security");
    int last = 1;
    while (Security.getProperty("security.provider." + last) != null) {
      last++;
    }
    Files.writeString(
        security,
        "security.provider.%d=%s %s"
            .formatted(
                last, OffloadProvider.class.getName(), folder.toString().replace('\\', '/')));
    long before = computed();
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "-Djava.security.properties=" + security,
                "-Djavax.net.ssl.keyStoreType=KEGVER-OFFLOAD",
                "-Djavax.net.ssl.keyStore=" + folder.resolve("site.crt"),
                PlainServer.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      int port = Integer.parseInt(program.inputReader(StandardCharsets.UTF_8).readLine());
      for (String protocol : List.of("TLSv1.3", "TLSv1.2")) {
        try (SSLSocket socket =
            (SSLSocket)
                trusting()
                    .getSocketFactory()
                    .createSocket(InetAddress.getLoopbackAddress(), port)) {
          socket.setSoTimeout(100_000);
          socket.setEnabledProtocols(new String[] {protocol});
          socket.getOutputStream().write(41);
          assertThat(socket.getInputStream().read()).isEqualTo(42);
          assertThat(socket.getSession().getPeerCertificates()).containsExactly(certificate);
        }
      }
      assertThat(computed() - before).isEqualTo(2);
      assertThat(program.waitFor()).isZero();
    } finally {
      program.destroyForcibly();
    }
  }

  @Test
  void theFrozenFolderOpensAndFallsBackWhereOneWithoutFallbackFails() throws Exception {
    PrivateKey key = load(sample());
    // Closed, so that nothing is dialled at the sample's addresses.
    provider.close();
    assertThat(verifies(key, "SHA256withRSA")).isTrue();
    remove();
    PrivateKey held = load(configured("held-key site.crt;server-learns key-only"));
    provider.close();
    assertThatThrownBy(() -> verifies(held, "SHA256withRSA"))
        .isInstanceOf(SignatureException.class)
        .hasMessageContainingAll("server1 at", "server2 at");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "key a | what a server may learn has no default",
        "server-learns key-only | give either",
        "key a;held-key b;server-learns key-only | give either",
        "key a;key b | line 5: key is given twice",
        "key | line 4: key needs a value",
        "key a;server-learns nothing | line 5: server-learns takes",
        "held-key a;server-learns one-share | needs the key itself",
        "held-key a;server-learns key-only;fallback local | nothing to fall back on",
        "timeout 0 | timeout takes 1 to 3600",
        "fallback yes | local or none",
        "colour red | a line begins with"
      })
  void aBadConfigurationIsRefusedWithItsCause(String lines, String cause) {
    assertThatThrownBy(() -> provider.configure(configured(lines).toString()))
        .isInstanceOf(InvalidParameterException.class)
        .hasMessageContainingAll("offload.conf", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "key site-encrypted.key | add \"password-file FILE\"",
        "key site-encrypted.key;password-file site.crt | this is a PEM file, not a password",
        "key site.crt | this is a certificate, not a private key",
        "key tls-key.pem | not a plain RSA key",
        "held-key server1.crt | not plain RSA",
        "held-key absent | cannot be read",
        "held-key site.crt;server client.crt | so it is a client",
        "held-key site.crt;server server1.crt=127.0.0.1:1 | give each server once"
      })
  void aBadFileIsRefusedWhenTheStoreIsLoaded(String lines, String cause) {
    assertThatThrownBy(() -> load(configured(lines + ";server-learns key-only")))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  private PrivateKey load(Path client) throws Exception {
    provider = new OffloadProvider().configure(client.toString());
    Security.addProvider(provider);
    KeyStore store = KeyStore.getInstance(OffloadProvider.KEY_STORE_TYPE);
    store.load(null, null);
    return (PrivateKey) store.getKey(OffloadProvider.ALIAS, null);
  }

  private static Path configured(String lines) throws IOException {
    StringBuilder text = new StringBuilder("\uFEFFkegver-offload 1\r\n");
    for (ServerEndpoint server : loopback.endpoints()) {
      text.append("server\t" + server.certificate() + ".crt=" + server.address() + "\r\n");
    }
    text.append(lines.replace(";", " \r\n"));
    Files.writeString(
        folder.resolve("offload.conf"), text + (lines.contains("timeout") ? "" : "\ntimeout 60"));
    return folder;
  }

  private static boolean verifies(PrivateKey key, String algorithm) throws Exception {
    PublicKey publicKey = certificate.getPublicKey();
    Signature signer = Signature.getInstance(algorithm);
    Signature verifier = Signature.getInstance(algorithm);
    signer.initSign(key);
    verifier.initVerify(publicKey);
    for (Signature each : List.of(signer, verifier)) {
      if (algorithm.endsWith("PSS")) {
        each.setParameter(new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
      }
      each.update(MESSAGE);
    }
    return verifier.verify(signer.sign());
  }

  private static SSLContext trusting() throws Exception {
    KeyStore anchors = KeyStore.getInstance("PKCS12");
    anchors.load(null, null);
    anchors.setCertificateEntry("site", certificate);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(anchors);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  /** How many items the servers have computed. */
  private static long computed() {
    Pattern counter = Pattern.compile("(?m)^kegver_offload_items_total (\\d+)");
    return loopback.servers().stream()
        .flatMap(server -> counter.matcher(server.metrics()).results())
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }

  private static Path sample() throws Exception {
    return Path.of(OffloadProviderTest.class.getResource("/samples/offload-v1").toURI());
  }
}
