package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;

class SharedInitTest extends CommandFixture {
  private static final Path SAMPLES =
      Path.of("../protocols/src/test/resources/samples/shared-v1").toAbsolutePath();
  private static final String ALL = " alice/alice.crt bob/bob.crt carol/carol.crt";

  @BeforeEach
  void makeParties() {
    for (String name : List.of("alice", "bob", "carol")) {
      kegver(
              "shared init --dir "
                  + name
                  + " --name "
                  + name
                  + " --address "
                  + name
                  + ".example.org:7101")
          .assertStatus(0);
    }
    assertThat(kegver("shared init --dir web --name web").assertStatus(0).prose())
        .contains("it is a client");
  }

  @Test
  void allOperatorsSeeOneFingerprintWhateverTheOrder() throws IOException {
    Run alice = kegver("shared init --dir alice --client web/web.crt" + ALL).assertStatus(0);
    Run bob =
        kegver("shared init --dir bob carol/carol.crt bob/bob.crt alice/alice.crt").assertStatus(0);
    Run inspected = kegver("inspect --json alice/cluster.conf").assertStatus(0);

    assertThat(List.of(alice.prose(), bob.prose(), kegver("inspect bob/cluster.conf").prose()))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains(
                        inspected.field("fingerprint"), "2 of 3", "bob at bob.example.org:7101")
                    .doesNotContain("pool"));
    assertThat(inspected.objects().get(0).at("/clients/0").asText()).isEqualTo("web");
    assertOwnerOnly("alice", "alice/tls-key.pem");
  }

  @Test
  void aThresholdAboveWhatGenerationWithstandsIsSaid() {
    assertThat(kegver("shared init --dir alice --threshold 3" + ALL).assertStatus(0).prose())
        .contains("It takes 3 servers to use the key, but any 2 that pool");
  }

  @Test
  void theNextStepsFitTheFolder() throws IOException {
    assertThat(
            kegver("shared init --dir alice alice/alice.crt bob/bob.crt").assertStatus(0).prose())
        .contains("shared keygen --dir", "shared setup --dir");
    assertThat(kegver("shared init --dir bob" + ALL).assertStatus(0).prose())
        .contains("shared keygen --dir")
        .doesNotContain("shared setup");
    Files.copy(SAMPLES.resolve("share.pem"), file("carol/share.pem"));
    assertThat(kegver("shared init --dir carol" + ALL).assertStatus(0).prose())
        .contains("shared serve --dir")
        .doesNotContain("shared keygen");
  }

  @Test
  void clientsComeAndGoLater() {
    kegver("shared init --dir alice" + ALL).assertStatus(0);
    assertThat(kegver("shared init --dir alice --client web/web.crt").assertStatus(0).prose())
        .contains("Client web");
    kegver("shared init --dir alice --client web/web.crt").assertRefused("add --remove-client web");
    kegver("shared init --dir alice --client web/web.crt --remove-client web").assertStatus(0);
    kegver("shared init --dir alice --remove-client bob").assertRefused("no client named \"bob\"");
    assertThat(kegver("shared init --dir alice --remove-client web").assertStatus(0).prose())
        .contains("Clients none");
  }

  @Test
  void deletingTheConfigurationIsAdvisedOnlyUntilThereIsAKey() throws IOException {
    String init = "shared init --dir alice" + ALL;
    kegver(init).assertStatus(0);
    kegver(init + " --bits 3072").assertRefused("delete it first");

    Files.createFile(file("alice/shared-public.pem"));
    assertThat(kegver(init).assertStatus(2).err())
        .contains("exists already")
        .doesNotContain("delete");
  }

  @Test
  void mistakesAreNamedAndChangeNothing() throws IOException {
    byte[] key = bytes("alice/tls-key.pem");
    samples("certificate.pem");
    String init = "shared init --dir alice ";
    kegver(init).assertRefused("give --name");
    kegver(init + "--name again").assertRefused("tls-key.pem: it exists already");
    kegver(init + "--name ../up").assertRefused("cannot be a name");
    kegver(init + "--name a --address 0.0.0.0:1").assertRefused("not every interface");
    kegver(init + "--name a" + ALL).assertRefused("second step");
    kegver(init + "bob/bob.crt carol/carol.crt")
        .assertRefused("alice is not one of the cluster's servers");
    kegver(init + "alice/alice.crt").assertRefused("2 to 9 servers");
    kegver(init + "bob/bob.crt" + ALL).assertRefused("bob is given twice");
    kegver(init + "web/web.crt" + ALL).assertRefused("it is a client's");
    kegver(init + "bob/tls-key.pem" + ALL)
        .assertRefused("this is a private key, not a certificate");
    kegver(init + "certificate.pem" + ALL)
        .assertRefused("certificate.pem: this is not a party's certificate");
    assertThat(file("alice/cluster.conf")).doesNotExist();
    assertThat(bytes("alice/tls-key.pem")).isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource({
    "share.pem, share",
    "share-encrypted.pem, share",
    "shared-public.pem, shared-public-key"
  })
  void inspectExplainsTheKeyAndShowsNoLongNumberButItsHashes(String sample, String kind)
      throws Exception {
    String path = SAMPLES.resolve(sample).toString();
    String hash =
        UserFile.read(Files.readAllBytes(SAMPLES.resolve("public.pem")))
            .one(FileKind.PUBLIC_KEY)
            .sha256()
            .hex();
    Run json = kegver("inspect --json", path).assertStatus(0);
    Run text = kegver("inspect", path).assertStatus(0);

    assertThat(json.field("kind")).isEqualTo(kind);
    assertThat(json.field("keyHash")).isEqualTo(hash);
    assertThat(text.prose()).contains("2 of 3", "alice, bob, carol", "Key bits 2048");
    String epoch =
        UserFile.read(Files.readAllBytes(SAMPLES.resolve("shared-public.pem")))
            .one(FileKind.SHARED_PUBLIC_KEY)
            .sha256()
            .hex();
    assertThat(json.field("epoch")).isEqualTo(epoch);
    assertThat((json.out() + text.out()).replace(path, "").replace(hash, "").replace(epoch, ""))
        .doesNotContainPattern("[0-9a-fA-F]{12}");
  }

  @Test
  void inspectKnowsABareShareAndADamagedOne() throws Exception {
    byte[] der =
        UserFile.read(Files.readAllBytes(SAMPLES.resolve("share.pem")))
            .one(FileKind.SHARE)
            .toArray();
    write("bare.der", ShareCodec.read(der).secret().der().toArray());
    der[der.length - 1] ^= 1;
    write("damaged.der", der);

    assertThat(kegver("inspect bare.der").assertStatus(0).prose())
        .contains("secret key share", "Key bits 2048", "Pieces held 2");
    kegver("inspect damaged.der").assertRefused("damaged.der: it is damaged: a piece does not fit");
  }
}
