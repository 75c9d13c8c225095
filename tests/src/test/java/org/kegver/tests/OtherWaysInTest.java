package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.sibling.base.Json;
import org.kegver.tests.Programs.Result;

/** The service with the real step-ca, certbot and strongSwan's EST client, all on loopback. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OtherWaysInTest {
  private static final String NAME = "localhost";
  private static final String NO_TRANSCRIPT = "A transcript cannot be added to an existing key";
  private static final String PLAIN_KEY =
      "req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

  @TempDir static Path folder;
  private static Programs programs;
  private static Server service;
  private static StepCa running;

  @BeforeAll
  static void start() {
    programs = Programs.in(folder);
    StepCa.makeCertificates(programs);
    service =
        Server.start(
            folder.resolve("data"),
            "--kegver.step-ca.intermediate=" + folder.resolve("intermediate.pem"));
    programs
        .run(
            "openssl",
            words(
                PLAIN_KEY
                    + " -subj /CN=localhost -addext subjectAltName=DNS:localhost"
                    + " -keyout plain.key -out plain.csr"))
        .assertStatus(0);
  }

  @AfterAll
  static void stop() {
    if (running != null) {
      running.close();
    }
    if (service != null) {
      service.close();
    }
  }

  @Test
  void stepCaIssuesWithTheReceiptAndThenNeitherRenewsNorRekeys() throws Exception {
    String[] names = {NAME, "2001:db8::1", "admin@example.org", "spiffe://example.org/a"};
    request("signed", "rsa-2048", "CN=" + NAME, names);

    save("signed", stepCa().sign("gated", read("signed.csr"), NAME, names));

    assertVerified("signed", "intermediate.pem");
    Files.writeString(folder.resolve("rekey.json"), new Json().put("csr", read("plain.csr")) + "");
    for (String path : List.of("/1.0/renew", "/1.0/rekey")) {
      assertThat(curl("signed", "root.pem", "@rekey.json", stepCa().url() + path)).endsWith("401");
    }
  }

  @Test
  void stepCaIssuesForNamesAlone() throws Exception {
    request("bare", "ec-p256", "", NAME);

    save("bare", stepCa().sign("gated", read("bare.csr"), "someone", NAME));

    assertVerified("bare", "intermediate.pem");
  }

  @Test
  void stepCaRefusesAPlainRequestWithTheReason() throws Exception {
    HttpResponse<String> answer = stepCa().sign("gated", read("plain.csr"), NAME, NAME);

    assertThat(answer.statusCode()).isEqualTo(403);
    assertThat(answer.body()).contains(NO_TRANSCRIPT, "not-verified");
  }

  @Test
  void stepCaAddsNoNameOfItsToken() throws Exception {
    request("narrow", "ec-p256", "CN=" + NAME, NAME);

    assertThat(stepCa().sign("gated", read("narrow.csr"), NAME, NAME, "192.0.2.1").body())
        .contains("not made for the name", "192.0.2.1");
    assertThat(stepCa().sign("gated", read("narrow.csr"), "someone", NAME).body())
        .contains("not made for the common name", "someone");
    save("narrow", stepCa().sign("gated", read("narrow.csr"), NAME, NAME));
  }

  @Test
  void theWebhookAnswersNobodyButStepCa() throws Exception {
    String url = service.url() + "/api/v1/step-ca";
    String token = "Bearer " + Files.readString(service.file("admin-token.txt")).strip();
    String name = "Step Online CA";
    programs
        .run("openssl", words(PLAIN_KEY + " -keyout twin.key -out twin.csr -subj", "/CN=" + name))
        .assertStatus(0);
    save("twin", stepCa().sign("open", read("twin.csr"), name, "127.0.0.1"));
    String direct = "x509 -req -in plain.csr -CA intermediate.pem -CAkey intermediate.key";
    programs.run("openssl", words(direct + " -out plain.pem")).assertStatus(0);

    assertThat(StepCa.post(service.http(), url, "{}", "Authorization", token).body())
        .contains("sent no certificate");
    assertThat(curl("twin", "data/tls.pem", "{}", url)).contains("provisioner").endsWith("403");
    assertThat(curl("plain", "data/tls.pem", "{}", url)).contains("common-name").endsWith("403");
    assertThat(curl("twin", "data/tls.pem", "{}", service.url() + "/api/v1/tickets"))
        .endsWith("401");
  }

  @Test
  void theWebhookRefusesACallThatHoldsNoRequest() {
    String own =
        "req -x509 -key plain.key -CA intermediate.pem -CAkey intermediate.key -out own.pem";
    programs.run("openssl", words(own + " -subj", "/CN=Step Online CA")).assertStatus(0);
    programs.run("openssl", words("pkey -in plain.key -out own.key")).assertStatus(0);
    String call = "{\"x509CertificateRequest\": {\"raw\": \"%s\"}}";

    for (String body : List.of("", "[", "{}", call.formatted("!"), call.formatted("AAAA"))) {
      assertThat(curl("own", "data/tls.pem", body, service.url() + "/api/v1/step-ca"))
          .contains("\"allow\":false")
          .endsWith("200");
    }
  }

  @Test
  void certbotGetsTheReceiptOverAcme() throws Exception {
    request("acme", "rsa-2048", "CN=" + NAME, NAME);

    certbot("acme").assertStatus(0);

    assertVerified("acme", "intermediate.pem");
  }

  @Test
  void certbotIsToldWhyItIsRefused() throws Exception {
    Files.copy(folder.resolve("plain.csr"), folder.resolve("acme-plain.csr"));
    request("acme-unnamed", "ec-p256", "CN=" + NAME);

    certbot("acme-plain").assertStatus(1);
    certbot("acme-unnamed").assertStatus(1);

    // Debian 12's certbot fails as it prints an ACME error, but its log has the answer.
    assertThat(read("acme-plain-logs/letsencrypt.log")).contains(NO_TRANSCRIPT);
    assertThat(read("acme-unnamed-logs/letsencrypt.log")).contains("DNS:localhost", "--san");
  }

  @Test
  void strongSwanEnrollsAndReenrollsOverEst() throws Exception {
    String server = " --url " + service.url() + " --cacert data/tls.pem --outform pem";
    programs.run("pki", words("--estca --caout est-ca.pem" + server)).assertStatus(0);
    assertThat(certificate("est-ca")).isEqualTo(certificate("data/ca"));
    String est = "--est --cacert est-ca.pem --maxpolltime 1 --interval 1" + server;

    String code = request("est", "rsa-2048", "CN=" + NAME, NAME);
    Files.writeString(folder.resolve("est.options"), "--userpass kegver:" + code + "\n");
    programs.run("pki", words(est + " --options est.options --in plain.csr")).assertStatus(1);
    Result first = programs.run("pki", words(est + " --options est.options --in est.csr"));
    Files.writeString(folder.resolve("est.pem"), first.assertStatus(0).out());
    assertVerified("est", "est-ca.pem");

    programs
        .run(
            "openssl",
            words(
                "req -new -key est.key -subj /CN=localhost -addext subjectAltName=DNS:localhost"
                    + " -out again.csr"))
        .assertStatus(0);
    Result again = programs.run("pki", words(est + " --cert est.pem --key est.key --in again.csr"));
    Files.writeString(folder.resolve("again.pem"), again.assertStatus(0).out());
    assertThat(certificate("again")).isNotEqualTo(certificate("est"));
    assertThat(certificate("again").getExtensionValue(Receipt.OID))
        .isEqualTo(certificate("est").getExtensionValue(Receipt.OID));
  }

  /** This comes last, since it lowers the mode for good. */
  @Test
  @Order(Integer.MAX_VALUE)
  void ordinaryRequestsGetNoReceiptUnderIfPresent() throws Exception {
    stepCa();
    service.close();
    service =
        Server.start(
            folder.resolve("data"),
            "--port=" + service.port(),
            "--kegver.policy.mode=if-present",
            "--kegver.step-ca.intermediate=" + folder.resolve("intermediate.pem"));
    request("proved", "ec-p256", "CN=" + NAME, NAME);
    save("proved", stepCa().sign("released", read("proved.csr"), NAME, NAME));
    assertThat(certificate("proved").getExtensionValue(Receipt.OID)).isNotNull();

    for (String file : List.of("usual", "device")) {
      String line =
          " -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout %s.key -out %s.csr";
      programs.run("openssl", words(PLAIN_KEY + line.formatted(file, file))).assertStatus(0);
    }
    certbot("usual").assertStatus(0);
    assertThat(certificate("usual").getExtensionValue(Receipt.OID)).isNull();
    assertThat(service.admin("/api/v1/enrollments?only=fallback").body()).contains("step-ca");
    assertThat(stepCa().sign("released", read("usual.csr"), NAME, NAME).statusCode())
        .isGreaterThanOrEqualTo(400);

    String forged = "req -new -key usual.key -subj /CN=localhost -out forged.csr -addext ";
    programs.run("openssl", words(forged + Receipt.OID + "=DER:0500")).assertStatus(0);
    assertThat(stepCa().sign("gated", read("forged.csr"), NAME, NAME).body())
        .contains("asks for a Receipt");

    String own = "step online ca";
    programs
        .run("openssl", words("req -new -key usual.key -out own.csr -subj", "/CN=" + own))
        .assertStatus(0);
    assertThat(stepCa().sign("gated", read("own.csr"), own, NAME).body())
        .contains("names-not-allowed");

    Files.writeString(
        folder.resolve("device.options"), "--userpass kegver:" + service.code(NAME, 1) + "\n");
    String est =
        "--est --cacert data/ca.pem --cacert data/tls.pem --outform pem --in device.csr --url "
            + service.url();
    for (String credential :
        List.of(" --options device.options", " --cert device.pem --key device.key")) {
      Files.writeString(
          folder.resolve("device.pem"),
          programs.run("pki", words(est + credential)).assertStatus(0).out());
      assertThat(certificate("device").getExtensionValue(Receipt.OID)).isNull();
    }
  }

  /** Started by the first test that needs it, so that the others run where it is not installed. */
  private static StepCa stepCa() throws IOException, GeneralSecurityException {
    if (running == null) {
      running = new StepCa(folder, service);
    }
    return running;
  }

  /** Writes FILE.csr and FILE.key, with a ticket from the service. Returns the code. */
  private static String request(String file, String type, String subject, String... names)
      throws IOException, InterruptedException {
    Json order = new Json().put("subject", subject).put("names", List.of(names));
    String made =
        service.admin("/api/v1/admin/codes", new Json().put("codes", List.of(order)) + "").body();
    String code = new ObjectMapper().readTree(made).requiredAt("/codes/0/code").asText();
    Prover.Pending pending =
        Prover.of(TestCa.parameters())
            .withKeyType(KeyType.of(type))
            .withSubject(subject)
            .withNames(names)
            .commit();
    String ticket =
        StepCa.post(
                service.http(),
                service.url() + "/api/v1/tickets",
                pending.ticketRequest().pem(),
                "Authorization",
                "Bearer " + code)
            .body();
    Prover.Result result = pending.finish(Ticket.read(ticket.getBytes(StandardCharsets.UTF_8)));
    Files.writeString(folder.resolve(file + ".csr"), result.requestPem());
    Files.writeString(folder.resolve(file + ".key"), result.privateKeyPem());
    return code;
  }

  private static Result certbot(String file) throws IOException, GeneralSecurityException {
    String line =
        """
        certonly --non-interactive --agree-tos --register-unsafely-without-email \
        --config-dir certbot --work-dir certbot --logs-dir FILE-logs --server %s/acme/acme/directory \
        --standalone --http-01-address 127.0.0.1 --http-01-port %d \
        --csr FILE.csr --cert-path FILE.pem --chain-path FILE-chain.pem --fullchain-path FILE-all.pem\
        """;
    return programs
        .withVariable("REQUESTS_CA_BUNDLE", folder.resolve("root.pem").toString())
        .withVariable("no_proxy", "127.0.0.1")
        .run(
            "certbot",
            words(line.formatted(stepCa().url(), stepCa().challengePort()).replace("FILE", file)));
  }

  /** Posts with a client certificate. Returns the answer, followed by its status. */
  private static String curl(String file, String trusted, String body, String url) {
    String line = "-q -sS --noproxy * -w %%{http_code} --cert %s.pem --key %s.key --cacert %s -d";
    return programs
        .run("curl", words(line.formatted(file, file, trusted), body, url))
        .assertStatus(0)
        .out();
  }

  private static void save(String file, HttpResponse<String> signed) throws IOException {
    assertThat(signed.statusCode()).as(signed.body()).isEqualTo(201);
    String leaf = new ObjectMapper().readTree(signed.body()).required("crt").asText();
    Files.writeString(folder.resolve(file + ".pem"), leaf + read("intermediate.pem"));
  }

  private static void assertVerified(String file, String ca) throws Exception {
    String line =
        "verify --params data/params.pem --require-ticket --cert %s.pem --ca-cert %s %s.csr";
    assertThat(certificate(file).getExtensionValue(Receipt.OID)).isNotNull();
    assertThat(programs.kegver(words(line.formatted(file, ca, file))).assertStatus(0).out())
        .doesNotContain("they differ");
  }

  private static X509Certificate certificate(String file) throws Exception {
    try (InputStream in = Files.newInputStream(folder.resolve(file + ".pem"))) {
      return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
    }
  }

  private static String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }
}
