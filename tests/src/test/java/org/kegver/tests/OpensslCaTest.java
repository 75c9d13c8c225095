package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.TestCa;
import org.kegver.cli.internal.verify.OpenSslExtensions;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SigningKey;

/** The recipe of docs/ca/files-only.md for an OpenSSL CA. */
@Tag("slow")
class OpensslCaTest {
  private static final String VERIFY = "verify --params params.pem ";
  private static final String X509 =
      "x509 -req -in archive/%1$s.csr -CA ca.pem -CAkey ca.key -extfile %1$s.ext -out issued/%1$s.pem";
  private static final String CA =
      "ca -batch -config ca.cnf -preserveDN -in archive/%1$s.csr -extfile %1$s.ext -out issued/%1$s.pem";
  private static final String CONFIG =
      """
      [ca]
      default_ca = example
      [example]
      certificate = ca.pem
      private_key = ca.key
      database = index.txt
      new_certs_dir = .
      rand_serial = yes
      default_md = sha256
      default_days = 90
      policy = anything
      [anything]
      commonName = optional
      """;

  @TempDir private Path folder;
  private Programs programs;
  private Openssl openssl;

  @BeforeEach
  void startACa() throws IOException {
    programs = Programs.in(folder);
    openssl = new Openssl(programs);
    Files.createDirectory(folder.resolve("archive"));
    Files.createDirectory(folder.resolve("issued"));
    write("params.pem", TestCa.paramsPem());
    write("ca.cnf", CONFIG);
    write("index.txt", "");
    openssl.run(
        "req -x509 -newkey ec -pkeyopt group:P-256 -noenc -subj /CN=CA -keyout ca.key -out ca.pem");
  }

  @ParameterizedTest
  @ValueSource(strings = {X509, CA})
  void whatIsSignedByTheRecipeHasGoodEvidence(String sign) throws IOException {
    Prover prover = Prover.of(TestCa.parameters()).withKeyType(KeyType.EC_P256);
    String[] many =
        IntStream.range(0, 300).mapToObj(i -> "n" + i + ".example.org").toArray(String[]::new);
    Map<String, Prover.Result> requests =
        Map.of(
            "online",
            TestCa.online(KeyType.RSA_2048),
            "hostile",
            prover
                .withSubject("CN=Zoë $ENV::HOME #1,O=Example\\, Inc.")
                .withNames("https://example.org/$ENV::HOME,x=y#'", "${a}#'@example.org", "::1")
                .proveOffline(),
            "many-and-no-subject",
            prover.withNames(many).proveOffline(),
            "no-names",
            prover.withSubject("CN=device").proveOffline());

    for (String name : requests.keySet()) {
      write("archive/" + name + ".csr", requests.get(name).requestPem());
      kegver(VERIFY + "--allow-offline --receipt-out %1$s.ext archive/%1$s.csr".formatted(name), 0);
      openssl.run(sign.formatted(name));
      openssl.run("verify -CAfile ca.pem issued/" + name + ".pem");
    }

    assertThat(
            kegver(VERIFY + "--cert issued/online.pem --ca-cert ca.pem archive/online.csr", 0)
                .out())
        .contains("Its Receipt names this transcript");
    Programs.Result audit =
        kegver(
            "audit --params params.pem --archive archive --ca-cert ca.pem --all --json issued", 0);
    assertThat(audit.column("namesDiffer")).hasSize(4).containsOnly("false");
    String files =
        requests.keySet().stream()
            .map(name -> " -certfile issued/" + name + ".pem")
            .collect(Collectors.joining());
    for (String form : List.of("DER", "PEM")) {
      openssl.run("crl2pkcs7 -nocrl -out issued.p7b -outform " + form + files);
      openssl.run("crl2pkcs7 -nocrl -out ca.p7b -certfile ca.pem -outform " + form);
      assertThat(
              kegver("audit --params params.pem --archive archive --ca-cert ca.p7b issued.p7b", 0)
                  .out())
          .startsWith("4 certificates audited: 0 without");
    }
    assertThat(openssl.run("x509 -noout -ext subjectAltName -in issued/many-and-no-subject.pem"))
        .contains("critical", "DNS:n0.example.org", "DNS:n299.example.org");
  }

  /** KEGVER's own prover refuses such names, but another need not. */
  @ParameterizedTest
  @ValueSource(strings = {X509, CA})
  void noNameBecomesASetting(String sign) throws IOException, FormatException {
    Bytes names =
        DerWriter.sequence(
            Stream.of("a\nbasicConstraints = CA:TRUE\n", "a\r[b]", "a\\", "a\0\"", "\\".repeat(999))
                .map(name -> DerWriter.element(0x82, Bytes.utf8(name)))
                .toList());
    SigningKey key = new SigningKey(new SecretKey.Ec(Curve.P256, BigInteger.TEN));
    Bytes der = Request.write(key, DerWriter.sequence(), names, Optional.empty());
    Receipt receipt = TestCa.offline(KeyType.EC_P256).report().receipt().orElseThrow();
    write("archive/a.csr", FileKind.REQUEST.pem(der));
    write("a.ext", OpenSslExtensions.write(Request.read(der.toArray()), receipt));

    openssl.run(sign.formatted("a"));

    byte[] certificate = Files.readAllBytes(folder.resolve("issued/a.pem"));
    assertThat(Certificate.readAll(certificate).get(0).extensions().names()).isEqualTo(names);
    assertThat(Receipt.ofCertificate(certificate)).contains(receipt);
    assertThat(openssl.run("x509 -noout -text -in issued/a.pem"))
        .doesNotContain("Basic Constraints");
  }

  @Test
  void aListOfIssuedKeysRefusesARequestThatComesAgain() throws IOException {
    String line = VERIFY + "--blocklist issued.txt --receipt-out %s.ext a.csr";
    write("a.csr", TestCa.online(KeyType.EC_P256).requestPem());
    write("issued.txt", "");
    write("issued.txt", kegver(line.formatted("first") + " --json", 0).column("keyHash").get(0));

    assertThat(kegver(line.formatted("second"), 1).out()).contains("blocked-key");
  }

  private Programs.Result kegver(String line, int status) {
    return programs.kegver(words(line)).assertStatus(status);
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
