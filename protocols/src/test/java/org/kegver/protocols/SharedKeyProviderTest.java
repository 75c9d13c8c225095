package org.kegver.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidParameterException;
import java.security.KeyPair;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureException;
import java.security.interfaces.RSAKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Arrays;
import java.util.Date;
import java.util.stream.Stream;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.TestCa;
import org.kegver.protocols.internal.sharedkey.threshold.DealtCluster;
import org.kegver.protocols.sibling.SharedKeyClient;

/** The provider as a program uses it, ranked first or last, with no provider named in any call. */
class SharedKeyProviderTest {
  private static final byte[] MESSAGE = {1, 2, 3};

  @TempDir static Path root;
  private static DealtCluster cluster;
  private static SharedKeyProvider provider;
  private static PrivateKey key;
  private static KeyPair ordinary;

  @BeforeAll
  static void start() throws Exception {
    cluster = new DealtCluster(root, 2, 3);
    provider = new SharedKeyProvider().configure(cluster.client().toString());
    key = (PrivateKey) store(null).getKey("shared", null);
    ordinary = cluster.dealer().pair();
  }

  @BeforeEach
  void install() {
    cluster.run(0, 2);
    Security.addProvider(provider);
  }

  @AfterEach
  void remove() {
    Security.removeProvider(SharedKeyProvider.NAME);
  }

  @AfterAll
  static void stop() {
    provider.close();
    cluster.close();
  }

  @Test
  void aKeyThatAProgramHoldsFollowsAResharing(@TempDir Path own) throws Exception {
    try (DealtCluster old = new DealtCluster(own, 2, 3);
        DealtCluster next = old.reshared(own.resolve("next"), 2, 4).run(1, 3);
        SharedKeyProvider running = new SharedKeyProvider().configure(old.client().toString())) {
      KeyStore store = KeyStore.getInstance(SharedKeyProvider.KEY_STORE_TYPE, running);
      store.load(null, null);
      Signature signer = Signature.getInstance("SHA256withRSA", running);
      signer.initSign((PrivateKey) store.getKey("shared", null));

      SharedKeyClient.update(old.client(), next.client(), next.fingerprint(), warning -> {});

      signer.update(MESSAGE);
      Signature verifier = Signature.getInstance("SHA256withRSA");
      verifier.initVerify(ordinary.getPublic());
      verifier.update(MESSAGE);
      assertThat(verifier.verify(signer.sign())).isTrue();
    }
  }

  @Test
  void theKeyShowsItsSizeAndNothingElse() {
    assertThat(((RSAKey) key).getModulus().bitLength()).isEqualTo(2048);
    assertThat(key.getEncoded()).isNull();
    assertThatThrownBy(() -> new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(key))
        .isInstanceOf(NotSerializableException.class);
  }

  @ParameterizedTest
  @CsvSource({"SHA256withRSA,1", "SHA384withRSA,99", "1.2.840.113549.1.1.13,1"})
  void itIsPickedForItsKeyAndForNoOther(String name, int rank) throws Exception {
    Security.removeProvider(SharedKeyProvider.NAME);
    Security.insertProviderAt(provider, rank);
    Signature ours = Signature.getInstance(name);
    Signature theirs = Signature.getInstance(name);
    Signature verifier = Signature.getInstance(name);
    ours.initSign(key);
    theirs.initSign(ordinary.getPrivate());
    verifier.initVerify(ordinary.getPublic());

    assertThat(sign(ours)).isEqualTo(sign(theirs)).isEqualTo(sign(ours));
    assertThat(ours.getProvider().getName()).isEqualTo(SharedKeyProvider.NAME);
    assertThat(Stream.of(theirs, verifier).map(other -> other.getProvider().getName()))
        .containsOnly("SunRsaSign");
  }

  @Test
  void pssTakesParameters() throws Exception {
    Signature signer = Signature.getInstance("RSASSA-PSS");
    signer.initSign(key);
    assertThatThrownBy(() -> sign(signer)).hasMessageContaining("needs its parameters");
    assertThatThrownBy(
            () ->
                signer.setParameter(
                    new PSSParameterSpec("SHA-1", "MGF1", MGF1ParameterSpec.SHA1, 20, 1)))
        .isInstanceOf(InvalidAlgorithmParameterException.class);
    signer.setParameter(new PSSParameterSpec("SHA-384", "MGF1", MGF1ParameterSpec.SHA256, 7, 1));
    Signature verifier = Signature.getInstance("RSASSA-PSS");
    verifier.initVerify(ordinary.getPublic());
    verifier.setParameter(signer.getParameters().getParameterSpec(PSSParameterSpec.class));
    verifier.update(MESSAGE);

    assertThat(verifier.verify(sign(signer))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SHA256withRSA", "SHA384withRSAandMGF1"})
  void bouncyCastleBuildsACertificateWhichTheStoreThenHolds(String algorithm) throws Exception {
    X500Name name = new X500Name("CN=Shared");
    byte[] der =
        new JcaX509v3CertificateBuilder(
                name, BigInteger.ONE, new Date(), new Date(), name, ordinary.getPublic())
            .build(new JcaContentSignerBuilder(algorithm).build(key))
            .getEncoded();

    var entry = (KeyStore.PrivateKeyEntry) store(der).getEntry("shared", null);
    entry.getCertificate().verify(ordinary.getPublic());
    assertThat(entry.getCertificate().getEncoded()).isEqualTo(der);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"OAEPPadding", "OAEPWithSHA-256AndMGF1Padding", "OAEPWITHSHA-512ANDMGF1PADDING"})
  void itDecryptsAndUnwrapsWhatTheJdkEncrypted(String padding) throws Exception {
    Cipher sender = Cipher.getInstance("RSA/ECB/" + padding);
    sender.init(Cipher.ENCRYPT_MODE, ordinary.getPublic());
    byte[] ciphertext = sender.doFinal(MESSAGE);
    Cipher cipher = Cipher.getInstance("RSA/ECB/" + padding);
    cipher.init(Cipher.DECRYPT_MODE, key);

    assertThatThrownBy(() -> cipher.doFinal(Arrays.copyOf(ciphertext, 999)))
        .isInstanceOf(BadPaddingException.class);
    cipher.update(ciphertext, 0, 100);
    assertThat(cipher.doFinal(ciphertext, 100, 156)).isEqualTo(MESSAGE);
    cipher.init(Cipher.UNWRAP_MODE, key, sender.getParameters());
    assertThat(cipher.unwrap(ciphertext, "AES", Cipher.SECRET_KEY).getEncoded()).isEqualTo(MESSAGE);
    assertThat(sender.getProvider().getName()).isEqualTo("SunJCE");
  }

  @Test
  void failuresComeAsTheJcasExceptionsWithTheirCause() throws Exception {
    cluster.run(0);
    Signature signer = Signature.getInstance("SHA256withRSA");
    signer.initSign(key);

    assertThatThrownBy(signer::sign)
        .isInstanceOf(SignatureException.class)
        .hasMessageContaining("s1 at");
    assertThatThrownBy(() -> store(TestCa.caCertificatePem().getBytes(StandardCharsets.UTF_8)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("for another key");
    assertThatThrownBy(() -> provider.configure(root.resolve("none").toString()))
        .isInstanceOf(InvalidParameterException.class)
        .hasMessageContaining("tls-key.pem");
    assertThatThrownBy(
            () -> KeyStore.getInstance("KEGVER-SHARED", new SharedKeyProvider()).load(null, null))
        .hasMessageContaining("-providerArg");
  }

  private static byte[] sign(Signature signer) throws SignatureException {
    signer.update(MESSAGE);
    return signer.sign();
  }

  private static KeyStore store(byte[] certificates) throws Exception {
    KeyStore store = KeyStore.getInstance(SharedKeyProvider.KEY_STORE_TYPE, provider);
    store.load(certificates == null ? null : new ByteArrayInputStream(certificates), null);
    return store;
  }
}
