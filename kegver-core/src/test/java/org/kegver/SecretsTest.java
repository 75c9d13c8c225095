package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.kegver.Expect.assertRefused;

import java.io.StringReader;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.internal.codec.StateFields;
import org.kegver.internal.codec.TrapdoorFields;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.internal.proof.TicketKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.Armor;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;
import org.kegver.sibling.proof.Trapdoor;

class SecretsTest {
  private static final Prover.Result RESULT = TestCa.offline(KeyType.EC_P256);
  private static final byte[] PKCS8 = RESULT.keyPair().getPrivate().getEncoded();

  @Test
  void plainKeyIsPkcs8() {
    assertThat(RESULT.privateKeyPem()).startsWith("-----BEGIN PRIVATE KEY-----\n");
    assertThat(Edits.der(RESULT.privateKeyPem()).toArray()).isEqualTo(PKCS8);
  }

  @Test
  void jdkOpensAKeyUnderAPassword() throws Exception {
    char[] password = "correct horse".toCharArray();
    EncryptedPrivateKeyInfo info =
        new EncryptedPrivateKeyInfo(Edits.der(RESULT.privateKeyPem(password)).toArray());
    String scheme = "PBEWithHmacSHA256AndAES_256";
    Cipher cipher = Cipher.getInstance(scheme);
    cipher.init(
        Cipher.DECRYPT_MODE,
        SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(password)),
        info.getAlgParameters());

    assertThat(info.getKeySpec(cipher).getEncoded()).isEqualTo(PKCS8);
  }

  @Test
  void bouncyCastleOpensAKeyUnderAPasswordBeyondAscii() throws Exception {
    char[] password = "pässwörd 鍵".toCharArray();
    try (PEMParser parser = new PEMParser(new StringReader(RESULT.privateKeyPem(password)))) {
      var decryptor =
          new JcePKCSPBEInputDecryptorProviderBuilder()
              .setProvider(new BouncyCastleProvider())
              .build(password);

      assertThat(
              ((PKCS8EncryptedPrivateKeyInfo) parser.readObject())
                  .decryptPrivateKeyInfo(decryptor)
                  .getEncoded())
          .isEqualTo(PKCS8);
    }
  }

  @Test
  void emptyPasswordIsRefusedAndLosesNoShare() {
    Prover.Pending pending = TestCa.prover(KeyType.EC_P256).commit();

    assertRefused(() -> RESULT.privateKeyPem(new char[0]), "empty");
    assertRefused(() -> pending.save(new char[0]), "empty");
    assertThat(pending.save(null)).startsWith("-----BEGIN KEGVER STATE-----\n");
  }

  @Test
  void stateUnderAPasswordHidesItsShare() {
    Prover prover = TestCa.prover(KeyType.EC_P256);
    byte[] state = prover.commit().save("secret".toCharArray()).getBytes(UTF_8);
    Bytes sameShare =
        Edits.at(Edits.der(TestCa.prover(KeyType.EC_P256).commit().save(null)), "2.0.0");

    assertThat(Edits.der(state).hex()).doesNotContain(sameShare.hex());
    assertRefused(() -> prover.resume(state, null, seed -> true), "none was given");
    for (String wrong : List.of("", "Secret")) {
      assertThatThrownBy(() -> prover.resume(state, wrong.toCharArray(), seed -> true))
          .isInstanceOf(InputException.class)
          .hasMessage("the password is wrong, or the file is damaged");
    }
  }

  @Test
  void noHolderOfASecretPrintsIt() throws Exception {
    Trapdoor trapdoor = TrapdoorFields.decode(Edits.der(TestCa.sample("trapdoor.pem"))).trapdoor();
    BigInteger secret = trapdoor.p();
    List<Object> holders =
        List.of(
            new TrapdoorFields(Bytes.EMPTY, trapdoor),
            new SecretKey.Rsa(secret, secret),
            new SecretKey.Ec(Curve.P256, secret),
            new Opening(List.of(secret), secret),
            TicketKey.decode(Edits.der(TestCa.ticketKeyPem())),
            StateFields.decode(Edits.der(TestCa.sample("state.pem"))),
            Armor.blocks(TestCa.ticketKeyPem()),
            Ticket.read(TestCa.sample("ticket.pem")),
            Ticket.read(TestCa.sample("ticket.pem")).value(),
            TestCa.prover(KeyType.EC_P256).commit(),
            TestCa.issuer(),
            Forger.RSA.key(),
            RESULT);

    holders.forEach(holder -> assertHoldsNoLongValue(holder.toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"trapdoor.pem", "ticket-key.pem", "state.pem", "ticket.pem"})
  void secretGivenAsTheWrongFileStaysOutOfTheMessage(String name) {
    byte[] whole = TestCa.sample(name);

    for (byte[] file :
        List.of(whole, Arrays.copyOf(whole, 90), Arrays.copyOfRange(whole, 20, whole.length))) {
      assertHoldsNoLongValue(TestCa.verifier().verify(file).reason());
      assertHoldsNoLongValue(catchThrowable(() -> Parameters.read(file)).getMessage());
    }
  }

  /** A secret in decimal, hexadecimal or base64 would be a long word. */
  private static void assertHoldsNoLongValue(String text) {
    assertThat(text).doesNotContainPattern("[A-Za-z0-9+/]{20}");
  }
}
