package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.tests.Programs.Result;

/** {@code kegver enroll} and {@code kegver request --ca} against the real service. */
@Tag("slow")
class EnrollTest extends ClientFixture {
  @Test
  void theLineThatTheServicePrintsWorksAsItIs() throws Exception {
    String line =
        server.out().lines().filter(l -> l.contains(" enroll --ca ")).findFirst().orElseThrow();

    Result result = programs().run("sh", "-c", line).assertStatus(0);

    assertThat(result.out()).contains("DNS:demo.kegver.test", "rsa-2048", " renew ");
    assertThat(result.err()).isEmpty();
    assertThat(mode("demo/key.pem")).isEqualTo("rw-------");
    assertThat(mode("demo/current/request.pem")).isEqualTo("rw-------");
    assertThat(text("demo/fullchain.pem"))
        .isEqualTo(text("demo/cert.pem") + text("demo/chain.pem"));
    kegver(
            "verify --require-ticket --params demo/current/params.pem --cert demo/cert.pem"
                + " --ca-cert demo/chain.pem demo/current/request.pem")
        .assertStatus(0);
    kegver("renew demo --force --keep-key").assertStatus(0);
    assertThat(pair("demo").key()).isEqualTo(pair("demo/versions/1").key());
    new Openssl(programs()).run("verify -CAfile demo/chain.pem demo/cert.pem");
  }

  @Test
  void keytoolAndOpensslOpenTheKeyStoreAlsoAfterARenewal() throws Exception {
    Files.writeString(file("password.txt"), "correct horse\n");
    kegver(enroll(server.url()) + " --pkcs12 --password-file password.txt").assertStatus(0);
    assertThat(kegver("renew out --force").assertStatus(2).err()).contains("--password-file");
    kegver("renew out --force --password-file password.txt").assertStatus(0);

    assertThat(mode("out/keystore.p12")).isEqualTo("rw-------");
    assertThat(text("out/key.pem")).contains("ENCRYPTED PRIVATE KEY");
    String keytool = "-list -v -keystore out/keystore.p12 -storepass:file password.txt";
    assertThat(programs().run("keytool", Programs.words(keytool)).assertStatus(0).out())
        .contains("PrivateKeyEntry", "chain length: 2");
    assertThat(
            new Openssl(programs())
                .run("pkcs12 -in out/keystore.p12 -passin file:password.txt -noenc"))
        .contains("BEGIN PRIVATE KEY", text("out/cert.pem"));

    Openssl openssl = new Openssl(programs());
    assertThat(openssl.run("asn1parse -in out/key.pem")).contains(":%06X".formatted(600_000));
    assertThat(
            openssl
                .run("pkcs12 -in out/keystore.p12 -passin file:password.txt -info -noout")
                .lines()
                .filter(line -> line.contains("Iteration")))
        .as("the MAC, the key and the certificates")
        .hasSize(3)
        .allMatch(line -> line.matches(".*Iteration 600000\\b.*"));
  }

  @Test
  void aCodeForManyHostsAsksForThisHostsNames() throws Exception {
    String order =
        "{\"codes\": [{\"names\": [\""
            + NAME
            + "\", \"other.test\"], \"uses\": 2, \"profile\": \"server\"}]}";
    String answer = server.admin("/api/v1/admin/codes", order).body();
    Files.writeString(file("code.txt"), answer.replaceFirst("(?s).*(kgv_code_[\\w-]+).*", "$1"));

    assertThat(kegver(enroll()).assertStatus(2).err()).contains("several hosts", "--san");
    assertThat(kegver(enroll() + " --san " + NAME).assertStatus(0).out())
        .contains(NAME)
        .doesNotContain("other.test");
  }

  @Test
  void aSecondRunChangesNothingUnlessForced() throws Exception {
    Files.writeString(file("code.txt"), server.code(NAME, 2));
    kegver(enroll()).assertStatus(0);
    int calls = relay.count();

    assertThat(kegver(enroll()).assertStatus(0).out()).contains("has a valid certificate");
    assertThat(kegver(enroll() + " --san other.test").assertStatus(2).err()).contains("--force");
    assertThat(kegver(enroll(server.url())).assertStatus(2).err()).contains("another service");
    String status = "ca/status/" + pair("out").encoded().sha256().hex();
    // The one further call asks which names the code is for.
    assertThat(relay.count() - relay.bodies(status).size()).isEqualTo(calls + 1);

    kegver(enroll() + " --force").assertStatus(0);
    assertThat(pair("out").key().hash()).isNotEqualTo(pair("out/versions/1").key().hash());
    assertThat(kegver(enroll() + " --force").assertStatus(1).err()).contains("code-used-up");
  }

  @Test
  void aCodeForOtherNamesIsNotPassedOverInSilence() throws Exception {
    kegver(enroll()).assertStatus(0);
    String certificate = text("out/cert.pem");
    kegver(enroll()).assertStatus(0);
    Files.writeString(file("code.txt"), server.code(NAME, 1));
    kegver(enroll()).assertStatus(0);

    Files.writeString(file("code.txt"), server.code("other.kegver.test", 1));
    assertThat(kegver(enroll()).assertStatus(2).err()).contains("lacks names", "--force");

    Files.delete(file("code.txt"));
    kegver(enroll()).assertStatus(0);
    assertThat(text("out/cert.pem")).isEqualTo(certificate);
  }

  @Test
  void namesThatWereNotGrantedAreRefused() {
    assertThat(kegver(enroll() + " --san other.test").assertStatus(1).err())
        .contains(relay.url(), "names-not-allowed", "other.test");
    kegver(enroll()).assertStatus(0);
  }

  @Test
  void nothingIsSentUnlessTheResultCanBeStored() throws Exception {
    variables.put("WORD", "pässword");
    assertThat(kegver(enroll() + " --pkcs12").assertStatus(2).err()).contains("needs a password");
    assertThat(kegver(enroll() + " --pkcs12 --password-env WORD").assertStatus(2).err())
        .contains("ASCII");
    Files.writeString(file("out/key.pem"), "mine");
    assertThat(kegver(enroll()).assertStatus(2).err()).contains("never overwritten");

    assertThat(text("out/key.pem")).isEqualTo("mine");
    assertThat(relay.count()).isZero();
  }

  @Test
  void requestWritesOnlyAKeyAndARequestThatTheServiceTakes() throws Exception {
    variables.put("CODE", text("code.txt"));
    kegver(
            "request --key-type ec-p256 --key-out key.pem --out request.pem --code-env CODE --ca",
            relay.url(),
            "--ca-fingerprint",
            server.fingerprint())
        .assertStatus(0);

    assertThat(list("")).containsExactly("code.txt", "key.pem", "request.pem", "tls.pem");
    assertThat(relay.bodies("enrollments")).isEmpty();
    HttpRequest post =
        HttpRequest.newBuilder(URI.create(server.url() + "/api/v1/enrollments"))
            .header("Authorization", "Bearer " + text("code.txt").strip())
            .POST(HttpRequest.BodyPublishers.ofFile(file("request.pem")))
            .build();
    assertThat(server.http().send(post, HttpResponse.BodyHandlers.ofString()).body())
        .contains("\"mode\":\"online\"");
  }

  @Test
  void aClientCertificateStandsInForACodeWithItsKeyInAnOlderForm() throws Exception {
    kegver(enroll()).assertStatus(0);
    new Openssl(programs()).run("pkey -in out/key.pem -traditional -out old.pem");
    String line = "enroll --out second --key-type ec-p384 --ca-file tls.pem --ca " + server.url();

    assertThat(kegver(line + " --client-cert tls.pem --client-key old.pem").assertStatus(2).err())
        .contains("not for this key");
    assertThat(
            kegver(line + " --client-cert out/cert.pem --client-key old.pem").assertStatus(0).out())
        .contains(NAME, "ec-p384");
  }

  @Test
  void fiveHundredDevicesGetACodeEach() throws Exception {
    Files.writeString(
        file("devices.csv"),
        IntStream.range(0, 500)
            .mapToObj(i -> "=Room " + i + ";d" + i + ".kegver.test;\"CN=d" + i + ",O=Zoë\"\r\n")
            .collect(Collectors.joining("", "\ufeffLabel;Names;Subject\r\n", "")));

    assertThat(
            kegver("codes", server.asAdmin("--out", "codes.csv", "devices.csv"))
                .assertStatus(0)
                .out())
        .contains("500 codes");

    List<String> rows = text("codes.csv").lines().toList();
    assertThat(mode("codes.csv")).isEqualTo("rw-------");
    assertThat(rows)
        .hasSize(501)
        .first()
        .isEqualTo("\"code\",\"label\",\"subject\",\"names\",\"expiresAt\",\"uses\",\"requester\"");
    assertThat(rows.get(500)).contains("\"'=Room 499\"");
    Files.writeString(file("code.txt"), rows.get(500).split(",")[0]);
    assertThat(kegver(enroll()).assertStatus(0).out())
        .contains("CN=d499,O=Zoë", "d499.kegver.test");
  }

  @Test
  void codesNamesTheLineThatTheServiceRefusesAndChecksItsFileFirst() throws Exception {
    Files.writeString(file("devices.csv"), "names,days\na.test,1\n\nb.test,9999\n");
    Files.copy(server.file("admin-token.txt"), file("token.txt"));
    String line = "codes devices.csv --token-file token.txt --ca-file tls.pem --ca " + relay.url();

    assertThat(kegver(line + " --out none/codes.csv").assertStatus(2).err())
        .contains("cannot be written");
    assertThat(kegver(line + " --out code.txt").assertStatus(2).err()).contains("already exists");
    assertThat(relay.count()).isZero();
    assertThat(kegver(line + " --out codes.csv").assertStatus(1).err())
        .contains("devices.csv: line 4: ", "3650");
    relay.next("admin/codes", Relay.Call::forward);
    kegver(line + " --out codes.csv").assertStatus(3);
    assertThat(relay.count()).isEqualTo(2);
    assertThat(file("codes.csv")).doesNotExist();
  }

  @Test
  void otherCommandsLoadNeitherJacksonNorHttp() throws Exception {
    Files.write(file("params.pem"), TestCa.sample("params.pem"));
    programs()
        .withVariable("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=classes.txt")
        .kegver(
            Programs.words("request --params params.pem --key-type ec-p256 --key-out k --out r"))
        .assertStatus(0);

    assertThat(text("classes.txt").lines())
        .anyMatch(line -> line.contains("RequestCommand"))
        .noneMatch(line -> line.matches(".*] (tools\\.jackson|jdk\\.internal\\.net\\.http).*"));
  }
}
