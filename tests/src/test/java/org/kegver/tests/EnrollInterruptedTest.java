package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.client.sibling.ClientInternals;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Request;

/** Kills and lost answers. The code has one use, so a second key could not get a certificate. */
@Tag("slow")
class EnrollInterruptedTest extends ClientFixture {
  @ParameterizedTest
  @CsvSource({"tickets,true", "enrollments,false", "enrollments,true"})
  void killedInACall(String route, boolean served) throws Exception {
    killIn(route, served, enroll());

    kegver(enroll()).assertStatus(0);

    assertFinished();
    assertThat(relay.bodies("tickets")).hasSize(route.equals("tickets") ? 2 : 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ticket.pem", "state.pem", "key.pem", "request.pem", "cert.pem"})
  void killedOnceAFileIsWritten(String name) throws Exception {
    killWhen(() -> Files.exists(file("out/versions/1/" + name)), enroll());
    boolean hadShare = ClientInternals.hasShare(file("out/versions/1"));
    String key = Files.exists(file("out/versions/1/key.pem")) ? text("out/versions/1/key.pem") : "";

    kegver(enroll()).assertStatus(0);

    assertFinished();
    assertThat(text("out/key.pem")).contains(key);
    assertThat(relay.bodies("tickets")).hasSize(hadShare ? 1 : 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"requester", "parameters/current", "tickets", "enrollments"})
  void aLostCallAndThenALostAnswerAreMadeUpFor(String route) throws Exception {
    relay.next(route, call -> {}, Relay.Call::forward);

    kegver(enroll()).assertStatus(0);

    assertFinished();
    assertThat(relay.bodies(route)).hasSize(3);
  }

  @Test
  void anUnfinishedEnrollmentWaitsForItsOwnCodeAndNames() throws Exception {
    relay.next("enrollments", Relay.Call::forward);
    assertThat(kegver(enroll() + " --max-wait 0").assertStatus(3).err())
        .contains(relay.url(), "run the same command again");
    assertThat(list("out")).doesNotContain("key.pem", "current");
    String code = text("code.txt");

    Files.writeString(file("code.txt"), server.code(NAME, 1));
    assertThat(kegver(enroll()).assertStatus(2).err()).contains("another requester");
    Files.writeString(file("code.txt"), code);
    assertThat(kegver(enroll() + " --san b.test").assertStatus(2).err()).contains("other names");
    kegver(enroll()).assertStatus(0);

    assertFinished();
  }

  @Test
  void anEndedTicketIsReplacedInTheSameRun() throws Exception {
    relay.next(
        "enrollments",
        call -> call.answer(422, "{\"code\":\"ticket-ended\",\"detail\":\"It has ended.\"}"));

    assertThat(kegver(enroll()).assertStatus(0).err()).contains("begins again");

    assertThat(relay.bodies("enrollments")).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void aRefusedKeyIsKeptAndTheNextRunMakesAnother() throws Exception {
    relay.next(
        "enrollments",
        call ->
            call.answer(
                422, "{\"code\":\"not-verified\",\"verdict\":\"stale\",\"detail\":\"No.\"}"));
    assertThat(kegver(enroll()).assertStatus(1).err()).contains("not-verified, verdict stale");

    kegver(enroll()).assertStatus(0);

    assertThat(text("out/key.pem")).isNotEqualTo(text("out/versions/1/key.pem"));
  }

  @Test
  void aWrongCertificateIsNotInstalled() throws Exception {
    String other = TestCa.certificatePem(TestCa.offline(KeyType.EC_P256));
    Map<String, Function<String, String>> answers = new LinkedHashMap<>();
    answers.put("another key", body -> with(body, "certificate", other));
    answers.put("not signed by a CA", body -> with(body, "chain", TestCa.caCertificatePem()));
    answers.put("field certificate", body -> "{}");
    answers.put("not a JSON object", body -> "<html>");
    for (var answer : answers.entrySet()) {
      relay.next("enrollments", call -> call.pass(answer.getValue()::apply));
      assertThat(kegver(enroll()).assertStatus(3).err()).contains(answer.getKey());
    }
    clockOffset = Duration.ofDays(100);
    assertThat(kegver(enroll()).assertStatus(3).err()).contains("not installed", "the time here");
    assertThat(list("out")).doesNotContain("current");

    clockOffset = Duration.ZERO;
    kegver(enroll()).assertStatus(0);
    assertFinished();
  }

  @ParameterizedTest
  @CsvSource({NAME + ",lacks the name", TestCa.NAME + ",Receipt is not that of this request"})
  void aCertificateForThisKeyButAnotherRequestIsNotInstalled(String name, String cause)
      throws Exception {
    Files.writeString(file("code.txt"), server.code(name, 1));
    byte[] receipt = TestCa.offline(KeyType.EC_P256).report().receipt().orElseThrow().encoded();
    relay.next(
        "enrollments",
        call -> {
          byte[] info = Request.read(call.body().getBytes(UTF_8)).key().canonical().toArray();
          PublicKey key = KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(info));
          Json answer =
              new Json()
                  .put("certificate", TestCa.certificatePem(key, receipt))
                  .put("chain", TestCa.caCertificatePem());
          call.answer(201, answer.toString());
        });

    assertThat(kegver(enroll()).assertStatus(3).err()).contains(cause);
    assertThat(list("out")).doesNotContain("current");
  }

  @Test
  void aTicketForAnotherShareIsNotUsed() throws Exception {
    String other = new String(TestCa.sample("ticket-ec.pem"), UTF_8);
    relay.next("tickets", call -> call.answer(201, other));

    assertThat(kegver(enroll()).assertStatus(3).err()).contains("not the CA's answer");
    assertThat(list("out/pending")).doesNotContain("state.pem", "key.pem");
  }

  private static String with(String body, String field, String pem) {
    String value = Matcher.quoteReplacement(pem.replace("\n", "\\n"));
    return body.replaceFirst("(\"" + field + "\":\")[^\"]*", "$1" + value);
  }
}
