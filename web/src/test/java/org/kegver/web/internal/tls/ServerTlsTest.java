package org.kegver.web.internal.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.TestCa;
import org.kegver.web.TestClock;
import org.kegver.web.internal.data.CaCertificates;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.security.TlsSettings;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;

/** Which certificate is served, and which anchors stand behind it. */
class ServerTlsTest {
  @TempDir Path folder;
  private final TestClock clock = new TestClock();
  private final DefaultSslBundleRegistry bundles = new DefaultSslBundleRegistry();

  /** Clients have stored such anchors, so these fingerprints must never change. */
  @Test
  void theFirstReleasesFolderAlwaysGivesTheSameAnchors() throws Exception {
    for (String name : List.of("tls.pem", "tls-key.pem", "storage-key.txt")) {
      Files.copy(Path.of("src/test/resources/samples/tls-v1", name), folder.resolve(name));
    }
    X509Certificate first = inFile().get(0);
    Files.setPosixFilePermissions(
        folder.resolve("tls.pem"), PosixFilePermissions.fromString("rw-r--r--"));

    ServerTls tls = start(Clock.fixed(Instant.parse("2033-01-01T00:00:00Z"), ZoneOffset.UTC));

    assertThat(tls.anchors().stream().map(anchor -> Pki.der(anchor).sha256().hex()))
        .containsExactly(
            "7c970d9af37fc2fd06324b9772978d3349e5e3399525d066f0350cf347b7b9fc",
            "b3ee6e2b6897451bd4cfe04457c444f68e77e0bc1ea844f9ede54a65f7e94d6f");
    assertThat(inFile()).containsExactly(first, tls.anchors().get(0), tls.anchors().get(1));
    assertThat(Files.getPosixFilePermissions(folder.resolve("tls.pem"))).hasSize(4);
  }

  @Test
  void theFirstCertificateIsServedToItsEndAndAStartAtAnyLaterTimeServesAValidOne()
      throws Exception {
    ServerTls tls = start(clock);
    tls.registerBundles(bundles);
    X509Certificate first = served();
    clock.advance(Duration.between(clock.instant(), first.getNotAfter().toInstant()).minusHours(1));
    tls.refresh();
    assertThat(served()).isEqualTo(first).isEqualTo(tls.pin());

    for (Duration pause :
        List.of(Duration.ofMinutes(55), Duration.ofDays(61), Duration.ofDays(9000))) {
      X509Certificate before = served();
      clock.advance(pause);
      tls.refresh();
      X509Certificate after = served();
      tls.refresh();

      assertThat(served()).isEqualTo(after).isNotEqualTo(before);
      assertThat(after.getSubjectAlternativeNames()).containsExactly(List.of(2, "ca.example.org"));
      assertThat(start(clock).pin()).as("another instance").isEqualTo(tls.pin());
      CaCertificates.validate(List.of(after), List.of(tls.pin()), clock.instant());
      assertThat(inFile()).contains(tls.pin());
    }
  }

  @Test
  void newFilesGiveNewAnchors() throws Exception {
    List<X509Certificate> before = start(clock).anchors();
    Files.delete(folder.resolve("tls.pem"));
    Files.delete(folder.resolve("tls-key.pem"));

    assertThat(start(clock).anchors().get(0).getPublicKey())
        .isNotEqualTo(before.get(0).getPublicKey());
  }

  @Test
  void anOperatorsCertificateIsTakenUpOnceBothFilesMatchAndIsNeverReplaced() throws Exception {
    ServerTls tls = start(clock);
    tls.registerBundles(bundles);
    X509Certificate first = served();
    KeyAndChain own =
        KeyAndChain.ensure(
            new DataFolder(folder),
            "own",
            "ca.example.org",
            clock.instant(),
            Duration.ofDays(9),
            builder -> {});

    Files.copy(
        folder.resolve("own.pem"), folder.resolve("tls.pem"), StandardCopyOption.REPLACE_EXISTING);
    tls.refresh();
    assertThat(served()).isEqualTo(first);

    Files.copy(
        folder.resolve("own-key.pem"),
        folder.resolve("tls-key.pem"),
        StandardCopyOption.REPLACE_EXISTING);
    clock.advance(Duration.ofDays(900));
    tls.refresh();

    assertThat(served()).isEqualTo(own.certificate());
    assertThat(inFile()).isEqualTo(own.chain()).isEqualTo(tls.operatorsChain());
    assertThat(tls.anchors()).isEmpty();
  }

  private ServerTls start(Clock time) throws Exception {
    DataFolder data = new DataFolder(folder);
    return new ServerTls(
        data,
        BeanUtils.instantiateClass(StorageKey.class.getDeclaredConstructor(DataFolder.class), data),
        new TlsSettings(List.of("ca.example.org"), List.of()),
        List.of(() -> Pki.certificates(TestCa.caCertificatePem().getBytes(UTF_8))),
        time);
  }

  private X509Certificate served() throws Exception {
    return (X509Certificate)
        bundles.getBundle("kegver").getStores().getKeyStore().getCertificate("ssl");
  }

  private List<X509Certificate> inFile() {
    return new DataFolder(folder).read("tls.pem", Pki::certificates);
  }
}
