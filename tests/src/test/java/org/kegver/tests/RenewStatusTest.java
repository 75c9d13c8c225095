package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.tests.Programs.Result;

/** What {@code renew} makes of the service's word, or its silence, when nothing is due. */
@Tag("slow")
class RenewStatusTest extends ClientFixture {
  private Certificate first;
  private String route;

  @BeforeEach
  void enrollOnce() throws Exception {
    kegver(enroll()).assertStatus(0);
    first = pair("out");
    route = "ca/status/" + first.encoded().sha256().hex();
    relay.showCertificateOf(file("out"));
  }

  @Test
  void aServiceThatIsAwayOrOlderIsAskedOnceAndInSilence() {
    List<Relay.Fault> faults =
        List.of(
            call -> call.answer(404, "{\"title\":\"Not Found\"}"),
            call -> call.answer(401, "{\"title\":\"Unauthorized\"}"),
            call -> call.answer(429, "", "Retry-After", "200"),
            call -> call.answer(503, "<html>", "Retry-After", "200"),
            call -> call.answer(502, "<html>"));
    for (Relay.Fault fault : faults) {
      relay.next(route, fault);
      assertSilent(kegver("renew out"));
    }
    assertThat(relay.bodies(route)).hasSameSizeAs(faults);

    relay.close();
    assertSilent(kegver("renew out"));
  }

  @Test
  void aRenewalThatTheServiceWantsComesEarlyAndKeepsTheKeyOnlyIfItMay() throws Exception {
    relay.next(route, call -> call.answer(200, good("A CA is\u001b on its way out.", false)));
    assertThat(kegver("renew out --keep-key", "--reload", "touch ran").assertStatus(0).out())
        .contains("A CA is\\u001b on its way out.", "Renewed");
    assertThat(pair("out").key().hash()).isEqualTo(first.key().hash());
    assertThat(file("ran")).exists();

    relay.showCertificateOf(file("out"));
    relay.next(
        "ca/status/" + pair("out").encoded().sha256().hex(),
        call -> call.answer(200, good("The parameters are distrusted.", true)));
    assertThat(kegver("renew out --keep-key").assertStatus(0).err()).contains("wants a new key");
    assertThat(pair("out").key().hash()).isNotEqualTo(first.key().hash());
  }

  @Test
  void aCertificateThatTheServiceLacksGetsANote() {
    // The service's own answer is relayed, since the client depends on its words.
    HttpRequest unknown =
        HttpRequest.newBuilder(URI.create(server.url() + "/api/v1/ca/status/" + "0".repeat(64)))
            .build();
    relay.next(
        route,
        call ->
            call.answer(
                404, server.http().send(unknown, HttpResponse.BodyHandlers.ofString()).body()));
    assertThat(kegver("renew out").assertStatus(0).err()).contains("kegver enroll --force");
  }

  @Test
  void aServiceThatWaitsForItsOperatorIsNotWaitedFor() {
    relay.next(
        "enrollments",
        call -> call.answer(503, "{\"code\":\"tables-differ\"}", "Retry-After", "1"));
    assertThat(kegver("renew out --force --keep-key").assertStatus(3).err())
        .contains("tables-differ");
  }

  @Test
  void aSenselessAnswerIsLoudButHoldsUpNoRenewal() {
    Relay.Fault senseless = call -> call.answer(200, "{\"status\":\"held\"}");
    relay.next(route, senseless, call -> call.answer(301, ""), senseless);

    assertThat(kegver("renew out").assertStatus(3).err()).contains("does not know");
    assertThat(kegver("renew out").assertStatus(3).err()).contains("redirects");
    kegver("renew out --force").assertStatus(0);
  }

  @Test
  void aNewPinIsKeptOnceTheServerMatchesIt() throws Exception {
    new Openssl(programs())
        .run(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=localhost"
                + " -addext subjectAltName=DNS:localhost -keyout new-key.pem -out new.pem");
    String saved = text("out/current/ca.json");
    assertThat(kegver("renew out --ca-file new.pem").assertStatus(3).err())
        .contains("not trusted", "keeps the address and the pin");
    assertThat(text("out/current/ca.json")).isEqualTo(saved);

    try (Relay moved = new Relay(server, file("new-key.pem"), file("new.pem"))) {
      moved.showCertificateOf(file("out"));
      Files.writeString(file("out/current/ca.json"), saved.replace(relay.url(), moved.url()));
      assertThat(kegver("renew out").assertStatus(3).err())
          .contains("not trusted", "a new TLS certificate");
      assertThat(kegver("revoke out --reason superseded").assertStatus(3).err())
          .contains("not trusted", "with --ca-file")
          .doesNotContain("the same command");

      assertSilent(kegver("renew out --ca-file new.pem"));

      assertThat(list("out/versions")).hasSize(1);
      assertSilent(kegver("renew out"));
      kegver("renew out --force").assertStatus(0);
    }
  }

  @Test
  void aNewPinIsKeptWithANoteWhileTheServiceIsAway() throws Exception {
    relay.close();

    assertThat(kegver("renew out --ca-fingerprint " + server.fingerprint()).assertStatus(0).err())
        .contains("stored untried");

    assertThat(text("out/current/ca.json")).contains(server.fingerprint());
    assertSilent(kegver("renew out --ca-fingerprint " + server.fingerprint()));
  }

  private static String good(String why, boolean newKey) {
    return new Json().put("status", "good").put("renew", why).put("newKey", newKey).toString();
  }

  private static void assertSilent(Result result) {
    assertThat(result.assertStatus(0).out() + result.err()).isEmpty();
  }
}
