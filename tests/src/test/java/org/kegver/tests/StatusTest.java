package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Json;
import org.kegver.tests.Programs.Result;

/** {@code kegver status}, and the record of a failure that {@code renew} leaves for it. */
@Tag("slow")
class StatusTest extends ClientFixture {
  @BeforeEach
  void enrollOnce() throws Exception {
    kegver(enroll()).assertStatus(0);
    relay.showCertificateOf(file("out"));
  }

  @Test
  void itJudgesByTheClockWithoutTheKeyOrTheService() throws Exception {
    Files.delete(file("out/current/key.pem"));
    Files.delete(file("out/.lock"));
    List<String> before = list("out");
    int calls = relay.count();

    assertThat(kegver("status out").assertStatus(0).out())
        .startsWith("OK: 1 certificate")
        .contains(NAME, "Expires: ", "Renews:  ", "Failure: none");
    Map.of(-2, 2, 61, 0, 69, 1, 84, 2, 91, 2)
        .forEach(
            (day, status) -> {
              clockOffset = Duration.ofDays(day);
              kegver("status out").assertStatus(status);
            });
    assertThat(list("out")).isEqualTo(before);
    assertThat(relay.count()).isEqualTo(calls);
  }

  @Test
  void theWorstFolderDecidesAndFindingNoneIsNotOk() throws Exception {
    Files.createDirectory(file("empty"));
    kegver("status --all empty").assertStatus(3);
    kegver("status --all .").assertStatus(0);
    assertThat(kegver("status out absent").assertStatus(3).out()).startsWith("UNKNOWN: absent");
    clockOffset = Duration.ofDays(91);
    assertThat(kegver("status absent out").assertStatus(2).out()).startsWith("CRITICAL: out");
  }

  @Test
  void aFailureShowsWithoutSecretsUntilARunSucceeds() throws Exception {
    String echo = "No " + ClusterTokens.sign("api", "1");
    relay.next("tickets", call -> call.answer(403, new Json().put("detail", echo).toString()));
    kegver("renew out --force").assertStatus(1);

    assertThat(text("out/last-failure.json")).contains("No [secret]").doesNotContain("eyJ");
    JsonNode failed = parse(kegver("status --json out").assertStatus(1));
    assertThat(failed.at("/lastFailure/cause").asText()).isEqualTo("refused");
    PromisedJson.assertShape("status", List.of(failed, parse(kegver("status --json absent"))));
    kegver("renew out").assertStatus(0);
    kegver("status out").assertStatus(0);

    Files.writeString(file("out/last-failure.json"), "{");
    kegver("status out").assertStatus(3);
    kegver("renew out --jwt-file absent").assertStatus(2);
    assertThat(kegver("status out").assertStatus(1).out()).contains("absent");
  }

  @Test
  void aRevocationIsNotForgottenWhileTheServiceIsAway() throws Exception {
    kegver("revoke out --reason superseded").assertStatus(0);
    kegver("renew out").assertStatus(1);
    relay.close();
    kegver("renew out").assertStatus(0);
    kegver("renew out --force --max-wait 0").assertStatus(3);
    assertThat(kegver("status out").assertStatus(2).out()).contains("is revoked");

    Files.writeString(file("code.txt"), server.code(NAME, 1));
    kegver(enroll(server.url())).assertStatus(0);
    kegver("status out").assertStatus(0);
  }

  @Test
  void revokeRecordsOnlyADoneRevocationOfTheCertificateInUse() throws Exception {
    String earlier = pair("out").serialHex();
    kegver("renew out --force").assertStatus(0);
    relay.showCertificateOf(file("out"));
    kegver("revoke out --reason superseded --dry-run").assertStatus(0);
    kegver("revoke out --reason superseded --serial " + earlier).assertStatus(0);
    kegver("status out").assertStatus(0);

    kegver("revoke out --reason superseded").assertStatus(0);
    assertThat(kegver("status out").assertStatus(2).out()).contains("is revoked", "superseded");
  }

  @Test
  void aRevocationSucceedsThoughTheFolderCannotRecordIt() throws Exception {
    Files.delete(file("out/.lock"));
    Files.createDirectory(file("out/.lock"));

    Result result = kegver("revoke out --reason superseded").assertStatus(0);

    assertThat(result.out()).startsWith("Revoked");
    assertThat(result.err()).contains("may not show the revocation");
  }

  @Test
  void aLostCertificateIsAWarningUntilTheServiceKnowsItOrItIsReplaced() throws Exception {
    renewWhileLost();
    relay.next(statusRoute(), call -> call.answer(503, "{}"));
    kegver("renew out").assertStatus(0);
    kegver("renew out --jwt-file absent").assertStatus(2);
    JsonNode lost = parse(kegver("status --json out").assertStatus(1));
    assertThat(lost.at("/lastFailure/cause").asText()).isEqualTo("lost");
    assertThat(lost.get("reason").asText()).contains("does not know the certificate");
    kegver("renew out").assertStatus(0);
    kegver("status out").assertStatus(0);

    renewWhileLost();
    Files.writeString(file("code.txt"), server.code(NAME, 1));
    kegver(enroll(server.url()) + " --force").assertStatus(0);
    kegver("status out").assertStatus(0);
  }

  private String statusRoute() throws Exception {
    return "ca/status/" + pair("out").encoded().sha256().hex();
  }

  private void renewWhileLost() throws Exception {
    relay.next(
        statusRoute(), call -> call.answer(404, "{\"detail\":\"There is no such certificate.\"}"));
    kegver("renew out").assertStatus(0);
    kegver("status out").assertStatus(1);
  }

  private static JsonNode parse(Result result) throws Exception {
    return new ObjectMapper().readTree(result.out());
  }
}
