package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.time.Clock;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Seeded;
import org.kegver.cli.internal.Cli;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.SharedKeyProvider;
import org.kegver.protocols.internal.sharedkey.threshold.DealtCluster;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.tests.Programs.Result;

/** The commands and the provider for a shared key, against OpenSSL and the JDK's tools. */
@Tag("slow")
class SharedUseTest {
  private static final String OAEP =
      "pkeyutl -encrypt -pubin -inkey client/public.pem -in message -pkeyopt rsa_padding_mode:oaep";

  @TempDir Path folder;
  private DealtCluster cluster;

  @BeforeEach
  void writeMessage() throws IOException {
    Files.write(folder.resolve("message"), new byte[] {0, -1, '\r', '\n', 'a'});
  }

  @AfterEach
  void stop() {
    Optional.ofNullable(cluster).ifPresent(DealtCluster::close);
  }

  @ParameterizedTest
  @CsvSource({"2,3", "3,5"})
  void everySetOfThresholdServersWorksAndNoSmallerOne(int threshold, int servers) throws Exception {
    Openssl openssl = new Openssl(Programs.in(folder));
    cluster = new DealtCluster(folder, threshold, servers);
    openssl.run(OAEP + " -pkeyopt rsa_oaep_md:sha256 -out secret");
    for (int set = 0; set < 1 << servers; set++) {
      int members = set;
      if (Integer.bitCount(set) > threshold) {
        continue;
      }
      cluster.run(
          IntStream.range(0, servers)
              .filter(i -> (members >> i & 1) == 1)
              .boxed()
              .toArray(Integer[]::new));
      if (Integer.bitCount(set) == threshold) {
        useInEveryWay(openssl, set + ".");
      } else {
        shared("sign --out none message").assertStatus(3);
        shared("decrypt --out none secret").assertStatus(3);
      }
    }
    assertThat(folder.resolve("none")).doesNotExist();
  }

  @Test
  void statusTellsEachStateAndUpdateBringsAClientToTheNewEpoch() throws IOException {
    cluster = new DealtCluster(folder, 2, 3).run(0, 1, 2);
    assertThat(shared("status").assertStatus(0).out()).contains("3 of 3 share servers answer");
    cluster.run(0, 1);
    assertThat(shared("status").assertStatus(1).out())
        .contains("s2 at " + cluster.address(2) + " refused the connection");

    cluster = cluster.run().refreshed(folder.resolve("new")).run(0, 1);
    assertThat(shared("status").assertStatus(3).out()).contains("kegver shared update");
    JsonNode json = new ObjectMapper().readTree(shared("status --json").assertStatus(3).out());
    PromisedJson.assertShape("shared status", List.of(json));
    assertThat(json.findValuesAsText("state"))
        .containsExactly("other-epoch", "other-epoch", "no-answer");

    shared("update new/s0").assertStatus(2);
    shared("update --fingerprint " + cluster.fingerprint() + " new/s0").assertStatus(0);
    shared("status").assertStatus(1);
    shared("sign --out sig message").assertStatus(0);
  }

  @Test
  void opensslReadsTheRequestAndTheOtherOptionsResults() throws IOException {
    Openssl openssl = new Openssl(Programs.in(folder));
    cluster = new DealtCluster(folder, 2, 2).run(0, 1);
    Files.write(folder.resolve("large"), new byte[9 << 20]);

    shared("request --subject /O=b/CN=a --san a.example --pss --out r.pem").assertStatus(0);
    assertThat(openssl.run("req -verify -noout -text -in r.pem"))
        .contains("verify OK", "DNS:a.example", "rsassaPss");
    shared("ca-cert --subject CN=a --path-length 0 --pss --out ca.pem").assertStatus(0);
    openssl.run("verify -x509_strict -check_ss_sig -CAfile ca.pem ca.pem");
    assertThat(openssl.run("x509 -noout -text -in ca.pem")).contains("CA:TRUE, pathlen:0");

    String text = shared("sign --hash SHA-512 --base64 --out - large").assertStatus(0).out();
    Files.write(folder.resolve("sig"), Base64.getDecoder().decode(text.strip()));
    openssl.run("dgst -sha512 -verify client/public.pem -signature sig large");

    openssl.run(
        OAEP
            + " -pkeyopt rsa_oaep_md:sha1 -pkeyopt rsa_mgf1_md:sha384 -pkeyopt rsa_oaep_label:c0de -out secret");
    openssl.run("base64 -in secret -out secret.txt");
    assertThat(
            shared("decrypt --hash sha1 --mgf-hash sha384 --label c0de --base64 --out - secret.txt")
                .assertStatus(0)
                .out())
        .isEqualTo("AP8NCmE=\n");
    assertThat(shared("decrypt --out none secret").assertStatus(2).err())
        .isEqualTo(shared("decrypt --out none message").err().replace("message", "secret"));
  }

  @Test
  void aLiarIsGotRoundOrElseNamedWithStatus1() throws IOException {
    cluster = new DealtCluster(folder, 2, 3).run(0, 2);
    cluster.startLiar(1);
    shared("sign --out sig message").assertStatus(0);

    cluster.run(0, 1);
    assertThat(shared("sign --out none message").assertStatus(1).err())
        .contains("s1 gave a", "s2 at " + cluster.address(2))
        .doesNotContain("s0");
  }

  @ParameterizedTest
  @CsvSource({
    "sign --out message message, never overwritten",
    "decrypt --out message message, never overwritten",
    "request --subject CN=a --out message, never overwritten",
    "ca-cert --subject CN=a --out message, never overwritten",
    "sign --out - message, --base64",
    "sign --hash sha1 --out new message, --hash takes",
    "sign --timeout 0 --out new message, --timeout takes",
    "sign --out new message, tls-key.pem",
    "decrypt --label abc --out new message, --label takes",
    "request --out new, needs a name",
    "ca-cert --subject= --out new, cannot be empty",
    "ca-cert --subject CN=a --days 0 --out new, --days takes",
    "serve --log -, takes a file"
  })
  void badInputIsNamed(String line, String words) {
    assertThat(shared(line).assertStatus(2).err()).contains(words);
    assertThat(shared(line.split(" ")[0] + " --help").assertStatus(0).out()).contains("Example");
  }

  /**
   * One of the two servers is the real command. The lines are those of
   * docs/reference/shared-keys.md.
   */
  @Test
  void jarsignerAndKeytoolUseTheKeyOfARealServer() throws IOException {
    cluster = new DealtCluster(folder, 2, 3).run(1);
    try (ZipOutputStream jar =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("app.jar")))) {
      jar.putNextEntry(new ZipEntry("file.txt"));
    }
    Programs programs = Programs.in(folder);
    String store =
        " -providerClass org.kegver.protocols.SharedKeyProvider -providerArg client"
            + " -storetype KEGVER-SHARED -keystore cert.pem -protected";
    try (Running server = programs.start(Build.command(), words("shared serve --dir s0"))) {
      server.until(() -> server.out().endsWith("\n"));
      assertThat(server.out().strip())
          .isEqualTo("s0 is listening on " + cluster.address(0) + ", and signs for 1 client");
      shared("ca-cert --subject CN=Releases --out cert.pem").assertStatus(0);
      programs
          .run("jarsigner", words(store.strip(), "-J-cp", "-J" + lib() + "/*", "app.jar", "shared"))
          .assertStatus(0);

      Files.write(folder.resolve("secret"), Arrays.copyOf(new byte[] {1}, 256));
      assertThat(shared("decrypt --out none secret").assertStatus(3).err())
          .contains("s0 at", "without --allow-decrypt");
    }
    assertThat(programs.run("jarsigner", words("-verify -verbose app.jar")).assertStatus(0).out())
        .contains("jar verified", "CN=Releases", "2048-bit");
    assertThat(
            programs
                .run("keytool", words("-list" + store, "-J-cp", "-J" + lib() + "/*"))
                .assertStatus(0)
                .out())
        .contains("shared,", "PrivateKeyEntry");
  }

  private void useInEveryWay(Openssl openssl, String prefix) throws Exception {
    String verify = " -verify client/public.pem -signature " + prefix;
    shared("sign message --out " + prefix + "sig").assertStatus(0);
    openssl.run("dgst -sha256" + verify + "sig message");
    shared("sign --pss --hash sha384 message --out " + prefix + "pss").assertStatus(0);
    openssl.run(
        "dgst -sha384 -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:48"
            + verify
            + "pss message");
    shared("decrypt secret --out " + prefix + "plain").assertStatus(0);
    assertThat(folder.resolve(prefix + "plain")).hasSameBinaryContentAs(folder.resolve("message"));
    shared("ca-cert --subject CN=Root --out " + prefix + "ca").assertStatus(0);
    issueLeaf(folder.resolve(prefix + "ca"));
    openssl.run("verify -check_ss_sig -CAfile " + prefix + "ca leaf.pem");
  }

  /** By Bouncy Castle's builder, through the provider. */
  private void issueLeaf(Path caFile) throws Exception {
    try (SharedKeyProvider provider =
        new SharedKeyProvider().configure(cluster.client().toString())) {
      KeyStore store = KeyStore.getInstance(SharedKeyProvider.KEY_STORE_TYPE, provider);
      store.load(new ByteArrayInputStream(Files.readAllBytes(caFile)), null);
      var ca = new X509CertificateHolder(store.getCertificate("shared").getEncoded());
      var leaf =
          new X509v3CertificateBuilder(
                  ca.getSubject(),
                  BigInteger.ONE,
                  ca.getNotBefore(),
                  ca.getNotAfter(),
                  new X500Name("CN=Leaf"),
                  SubjectPublicKeyInfo.getInstance(
                      Seeded.keyPair("EC", 256, "leaf").getPublic().getEncoded()))
              .build(
                  new JcaContentSignerBuilder("SHA256withRSA")
                      .setProvider(provider)
                      .build((PrivateKey) store.getKey("shared", null)));
      Files.writeString(
          folder.resolve("leaf.pem"), FileKind.CERTIFICATE.pem(Bytes.of(leaf.getEncoded())));
    }
  }

  private static Path lib() {
    return Build.command().resolveSibling("../lib").normalize();
  }

  /** Runs the command in this process, as the client. */
  private Result shared(String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Shell shell =
        new Shell(
            folder,
            Map.of(),
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(err),
            Clock.systemUTC(),
            false);
    int status = Cli.run(shell, words("shared " + line + " --dir client"));
    return new Result(List.of(line), status, out.toString(), err.toString());
  }
}
