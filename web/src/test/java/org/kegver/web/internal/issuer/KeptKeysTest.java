package org.kegver.web.internal.issuer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.web.OwnCa;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.pkcs11.Pkcs11Settings;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** A key under a password opens, and its copy in kept-cas stays under that password. */
class KeptKeysTest {
  private static final KeyFileSettings CLEAR = new KeyFileSettings("ca-key.pem", "", "");
  private static final KeyFileSettings PKCS12 = new KeyFileSettings("ca.p12", "password", "");

  @TempDir Path path;
  private DataFolder folder;
  private KeyAndChain ca;

  @BeforeEach
  void makeTheCa() throws Exception {
    folder = new DataFolder(new OwnCa("Protected").installIn(path));
    ca = KeyAndChain.read(folder, "ca");
    Files.writeString(folder.file("password"), "correct horse\n");
    char[] password = "correct horse".toCharArray();
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry("ca", ca.key(), password, ca.chain().toArray(X509Certificate[]::new));
    try (OutputStream out = Files.newOutputStream(folder.file("ca.p12"))) {
      store.store(out, password);
    }
  }

  @Test
  @Tag("slow")
  void aCopyInTheClearIsEncryptedOnceTheKeyHasAPassword() throws Exception {
    CaKey key = new CaKey.InFile(new KeyAndChain(PKCS12.read(folder), ca.chain()));
    String copy = KeptKeys.keyFile(key.id());
    kept(CLEAR).keep(key);
    assertThat(folder.file(copy)).content().startsWith("-----BEGIN PRIVATE KEY");

    kept(PKCS12).keep(key);

    assertThat(folder.file(copy)).content().startsWith("-----BEGIN ENCRYPTED PRIVATE KEY");
    assertThat(folder.file(copy.replace(".pem", ".properties"))).content().doesNotContain("horse");
    assertThat(new KeyFileSettings(copy, "password", "").read(folder)).isEqualTo(ca.key());
    IssuingCas.Ca earlier =
        new IssuingCas.Ca(key.id(), BuiltInCa.NAME, ca.chain(), Optional.empty(), Instant.MAX);
    assertThat(kept(CLEAR).open(earlier)).isEqualTo(key);
    Files.delete(folder.file("password"));
    assertThatThrownBy(() -> kept(CLEAR).open(earlier)).hasMessageContaining("password");
  }

  @Test
  void aWrongMissingOrUnusedPasswordIsNamed() throws Exception {
    Files.writeString(folder.file("password"), "wrong horse\n");

    assertThatThrownBy(() -> PKCS12.read(folder))
        .hasMessageContaining("the password is wrong")
        .hasMessageNotContaining("horse");
    assertThatThrownBy(() -> new KeyFileSettings("ca.p12", "", "").read(folder))
        .hasMessageContaining("kegver.ca-key.password-env is needed");
    assertThatThrownBy(() -> new KeyFileSettings("ca-key.pem", "password", "").read(folder))
        .hasMessageContaining("the key has no password");
  }

  @Test
  void aPasswordComesFromTheNamedVariable() {
    assertThat(new KeyFileSettings("ca.p12", "", "PATH").password().read(folder))
        .isEqualTo(System.getenv("PATH").toCharArray());
  }

  private KeptKeys kept(KeyFileSettings file) {
    return new KeptKeys(
        folder,
        new Binder(new MapConfigurationPropertySource())
            .bindOrCreate("kegver.ca", CaSettings.class),
        file,
        new Pkcs11Settings("", "", "", "", ""));
  }
}
