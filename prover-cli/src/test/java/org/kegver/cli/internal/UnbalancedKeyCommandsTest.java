package org.kegver.cli.internal;

import static java.math.BigInteger.ONE;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.sibling.format.DerWriter.explicit;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/** The commands that use an unbalanced key, on the frozen samples, and those that must not. */
class UnbalancedKeyCommandsTest extends CommandFixture {
  private static final String ENCRYPT = "offload encrypt --experimental --key public.pem";
  private static final String DECRYPT = "offload decrypt --experimental --out plain --key";
  private static final String SCHEME = "unbalanced-rsa-4096-4096-oaep-sha256";
  private static final String KEY = "an unbalanced key, which only decrypts";
  private static final List<String> SAMPLES =
      List.of(
          "key.pem",
          "key-encrypted.pem",
          "public.pem",
          "ciphertext.b64",
          "one-server-key.pem",
          "one-server-ciphertext.b64");

  @BeforeEach
  void copySamples() throws IOException {
    for (String name : SAMPLES) {
      try (InputStream in = getClass().getResourceAsStream("/samples/unbalanced-v1/" + name)) {
        write(name, in.readAllBytes());
      }
    }
  }

  @Test
  void theFrozenCiphertextOpensUnderThePassword() throws IOException {
    variables.put("WORD", PASSWORD);
    kegver(DECRYPT + " key-encrypted.pem --password-env WORD ciphertext.b64").assertStatus(0);
    assertThat(file("plain")).hasContent("a frozen message");
    assertOwnerOnly("plain");
  }

  @Test
  void theFrozenKeyWithTheLongerCofactorOpensItsOwnCiphertextOnly() {
    kegver(DECRYPT + " one-server-key.pem ciphertext.b64").assertRefused("not a ciphertext");
    kegver(DECRYPT + " one-server-key.pem one-server-ciphertext.b64").assertStatus(0);
    assertThat(file("plain")).hasContent("a frozen message");
    assertThat(kegver("inspect --json one-server-key.pem").field("bits")).isEqualTo("12288");
  }

  @Test
  void theLongestMessageComesBackAndALongerOneIsRefused() throws IOException {
    write("message", "x".repeat(446));
    kegver(ENCRYPT + " --out sealed message").assertStatus(0);
    assertThat(file("sealed")).hasSize(1024);
    write("saved", new String(bytes("key.pem"), UTF_8).replace("\n", "\r\n").getBytes(UTF_16));
    kegver(DECRYPT + " saved sealed").assertStatus(0);
    assertThat(bytes("plain")).isEqualTo(bytes("message"));

    write("message", "x".repeat(447));
    kegver(ENCRYPT + " --out other message").assertRefused("message: ", "longer than 446 bytes");
  }

  @Test
  void aChangedCiphertextLeavesNoFile() throws IOException {
    byte[] sealed = Base64.getMimeDecoder().decode(bytes("ciphertext.b64"));
    sealed[500] ^= 1;
    write("sealed", sealed);
    kegver(DECRYPT + " key.pem sealed").assertRefused("sealed: this is not a ciphertext for this");
    assertThat(file("plain")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"encrypt --key public.pem", "decrypt --key key.pem"})
  void nothingWorksWithoutTheFlag(String line) {
    kegver("offload " + line + " --out made ciphertext.b64")
        .assertRefused("unproved", "add --experimental");
    assertThat(file("made")).doesNotExist();
  }

  @Test
  void aFileCannotAskForWeakerSizes() throws IOException, FormatException {
    BigInteger n = fields("public.pem", FileKind.UNBALANCED_PUBLIC_KEY).get(2).integer();
    for (BigInteger other : List.of(n.shiftRight(1).setBit(0), n.clearBit(0), n.negate())) {
      write("other", sequence(integer(1), utf8(SCHEME), integer(other)).toArray());
      kegver("inspect other").assertRefused("not an odd number of 8192 bits");
    }
    String longer = "unbalanced-rsa-4096-8192-oaep-sha256";
    write("other", sequence(integer(1), utf8(longer), integer(n)).toArray());
    kegver("inspect other").assertRefused("not an odd number of 12288 bits");
    write("other", sequence(integer(1), utf8("unbalanced-rsa-1024"), integer(n)).toArray());
    kegver("inspect other").assertRefused("its scheme is not " + SCHEME);
  }

  @Test
  void aPrimeThatIsNotTheKeysIsDamage() throws IOException, FormatException {
    List<Der> fields = fields("key.pem", FileKind.UNBALANCED_KEY);
    BigInteger p = fields.get(2).explicit(0).integers(1).get(0);
    for (BigInteger other : List.of(p.flipBit(7), p.negate(), ONE)) {
      Bytes secret = explicit(0, sequence(integer(other)));
      write("other", sequence(integer(1), fields.get(1).encoded(), secret).toArray());
      kegver(DECRYPT + " other ciphertext.b64").assertRefused("other: it is damaged");
    }
  }

  @Test
  void inspectTiesTheFilesTogetherAndShowsNoSecret() {
    Run open = kegver("inspect --json public.pem").assertStatus(0);
    assertThat(open.field("kind")).isEqualTo("unbalanced-public-key");
    assertThat(open.field("maxMessageBytes")).isEqualTo("446");
    for (String name : List.of("key.pem", "key-encrypted.pem")) {
      Run run = kegver("inspect --json " + name).assertStatus(0);
      assertThat(run.field("kind")).isEqualTo("unbalanced-key");
      assertThat(run.field("keyHash")).isEqualTo(open.field("keyHash"));
      assertThat(run.field("encrypted")).isEqualTo(String.valueOf(name.contains("encrypted")));
      assertThat(run.out()).doesNotContainPattern("\\w{65}");
    }
  }

  /** Of all commands, only `renew --keep-key` makes a request for a private key in a file. */
  @Test
  @DisabledOnOs(OS.WINDOWS)
  void renewRefusesItWhateverItsLabel() throws IOException, FormatException {
    samples("certificate.pem");
    write("out/versions/1/cert.pem", bytes("certificate.pem"));
    write("out/versions/1/fullchain.pem", bytes("certificate.pem"));
    write(
        "out/versions/1/ca.json",
        "{\"version\":1,\"url\":\"https://127.0.0.1:1\",\"trusted\":\"\",\"fingerprint\":\"\"}");
    Files.createSymbolicLink(file("out/current"), Path.of("versions/1"));
    Bytes der = UserFile.read(bytes("key.pem")).one(FileKind.UNBALANCED_KEY);
    for (FileKind label : List.of(FileKind.UNBALANCED_KEY, FileKind.PRIVATE_KEY)) {
      write("out/versions/1/key.pem", label.pem(der));
      kegver("renew out --force --keep-key").assertRefused(KEY + ", not a private key");
      assertThat(file("out/pending")).doesNotExist();
    }
  }

  @Test
  void theCommandsThatFinishAKeyRefuseIt() throws IOException {
    samples("ticket.pem");
    kegver("request --params params.pem --key-out k --out r --ticket ticket.pem --state key.pem")
        .assertRefused(KEY);
    assertThat(file("r")).doesNotExist();
  }

  @Test
  void javaDoesNotTakeItForAnRsaKey() throws Exception {
    KeyFactory rsa = KeyFactory.getInstance("RSA");
    byte[] key = UserFile.read(bytes("key.pem")).one(FileKind.UNBALANCED_KEY).toArray();
    byte[] open = UserFile.read(bytes("public.pem")).one(FileKind.UNBALANCED_PUBLIC_KEY).toArray();
    assertThatThrownBy(() -> rsa.generatePrivate(new PKCS8EncodedKeySpec(key)))
        .isInstanceOf(InvalidKeySpecException.class);
    assertThatThrownBy(() -> rsa.generatePublic(new X509EncodedKeySpec(open)))
        .isInstanceOf(InvalidKeySpecException.class);
  }

  private List<Der> fields(String name, FileKind kind) throws IOException, FormatException {
    return Der.strict(UserFile.read(bytes(name)).one(kind)).items(Tag.SEQUENCE);
  }
}
