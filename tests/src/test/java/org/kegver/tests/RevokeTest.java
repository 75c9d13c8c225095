package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.tests.Programs.Result;

/** {@code kegver revoke} against the real service, and what the holder's commands do after it. */
@Tag("slow")
class RevokeTest extends ClientFixture {
  private Certificate first;

  @BeforeEach
  void enrollOnce() throws Exception {
    kegver(enroll(server.url())).assertStatus(0);
    first = pair("out");
    relay.showCertificateOf(file("out"));
  }

  @Test
  void afterARevocationRenewFailsAndANewCodeEnrollsWithoutForce() throws Exception {
    String typed = first.serialHex().toLowerCase(Locale.ROOT).replaceAll("(..)(?!$)", "$1:");
    assertThat(asAdmin("--reason", "superseded", "--serial", typed).assertStatus(0).out())
        .startsWith("Revoked: serial " + first.serialHex())
        .contains("superseded");
    Result again = asAdmin("--reason", "superseded", "--serial", "serial=" + first.serialHex());
    assertThat(again.assertStatus(0).out()).startsWith("Already revoked");

    for (String line : List.of("renew out", "renew out --force")) {
      assertThat(kegver(line).assertStatus(1).err())
          .contains("was revoked", "superseded", "new code", "kegver enroll");
    }
    Files.writeString(file("code.txt"), server.code(NAME, 1));
    assertThat(kegver(enroll(server.url())).assertStatus(0).err()).contains("was revoked");
    assertThat(pair("out").key().hash()).isNotEqualTo(first.key().hash());
    kegver("renew out").assertStatus(0);
  }

  @Test
  void aRenewalThatARevocationOvertookDoesNotHoldUpTheNewCode() throws Exception {
    relay.next("enrollments", call -> {});
    kegver("renew out --force --max-wait 0 --ca " + relay.url()).assertStatus(3);
    asAdmin("--reason", "keyCompromise", "--serial", first.serialHex()).assertStatus(0);
    Files.writeString(file("code.txt"), server.code(NAME, 1));
    relay.showNoCertificate();

    // The new enrollment is interrupted too, and its code has only this one use.
    relay.next("enrollments", Relay.Call::forward);
    kegver(enroll() + " --max-wait 0").assertStatus(3);
    kegver(enroll()).assertStatus(0);

    assertThat(Files.readSymbolicLink(file("out/current"))).hasToString("versions/3");
    assertThat(text("out/key.pem")).isNotEqualTo(text("out/versions/2/key.pem"));
  }

  @Test
  void aHolderRevokesItsWholeLineAndNeedsNoPasswordToLearnOfIt() throws Exception {
    variables.put("WORD", "correct horse");
    kegver("renew out --force --password-env WORD").assertStatus(0);

    Result result =
        kegver("revoke out --reason cessation-of-operation --json --password-env WORD")
            .assertStatus(0);

    JsonNode json = json(result);
    PromisedJson.assertShape("revoke", List.of(json));
    assertThat(json.findValuesAsText("serial")).hasSize(2).contains(first.serialHex());
    assertThat(json.findValuesAsText("reason")).containsOnly("cessationOfOperation");
    assertThat(kegver("renew out").assertStatus(1).err()).contains("cessationOfOperation");
  }

  @Test
  void aHolderRevokesOneOfItsOwnAndNoneOfAnother() throws Exception {
    kegver("renew out --force").assertStatus(0);
    Files.writeString(file("code.txt"), server.code(NAME, 1));
    kegver(enroll(server.url()).replace("--out out", "--out other")).assertStatus(0);
    String line =
        "revoke --client-cert out/fullchain.pem --client-key out/key.pem --reason superseded"
            + " --ca-file tls.pem --ca "
            + server.url();

    kegver(line, "--serial", pair("other").serialHex()).assertStatus(1);
    assertThat(kegver(line, "--serial", first.serialHex()).assertStatus(0).out())
        .contains(first.serialHex())
        .hasLineCount(1);

    kegver("renew out").assertStatus(0);
    kegver("renew other").assertStatus(0);
  }

  @Test
  void anAdministratorRevokesAllThatARequesterHolds() throws Exception {
    kegver("renew out --force").assertStatus(0);
    String requester = text("out/current/requester.txt").strip();

    assertThat(
            asAdmin("--requester", requester, "--reason", "privilegeWithdrawn")
                .assertStatus(0)
                .out())
        .contains(first.serialHex(), pair("out").serialHex());

    kegver("renew out").assertStatus(1);
  }

  @Test
  void afterALostAnswerTheHolderLearnsTheStatusAndClaimsNoMore() throws Exception {
    relay.next("revocations", Relay.Call::forward);
    String line = "revoke out --ca " + relay.url() + " --reason ";

    Result result = kegver(line + "superseded --json").assertStatus(0);

    assertThat(json(result).get("owed").isNull()).isTrue();
    assertThat(json(result).findValuesAsText("serial")).containsExactly(first.serialHex());
    assertThat(json(result).at("/certificates/0/owed").toString()).isEqualTo("false");
    assertThat(result.err()).contains("only an administrator");
    assertThat(kegver(line + "keyCompromise").assertStatus(1).err())
        .contains("superseded", "ask an administrator");
    kegver(line + "superseded --serial 01").assertStatus(1);
  }

  @ParameterizedTest
  @CsvSource({"owed, still owed", "elsewhere, revoke there too"})
  void whatHasNotTakenEffectIsNoSuccess(String field, String message) {
    String zero = "\"" + field + "\":0";
    relay.next(
        "revocations", call -> call.pass(body -> body.replace(zero, zero.replace('0', '1'))));

    Result result = kegver("revoke out --reason superseded --json --ca " + relay.url());

    assertThat(result.assertStatus(3).err()).contains("not finished", message);
    assertThat(result.column(field)).containsExactly("1");
  }

  @Test
  void aDryRunListsTheLineAndOnlyThisKeySparesTheRest() throws Exception {
    kegver("renew out --force").assertStatus(0);
    String line = "revoke out --reason keyCompromise --serial " + first.serialHex();

    assertThat(kegver(line + " --dry-run").assertStatus(0).out().lines())
        .hasSize(2)
        .allMatch(entry -> entry.startsWith("Would revoke"));
    assertThat(kegver(line + " --only-this-key").assertStatus(0).out())
        .startsWith("Revoked: serial " + first.serialHex())
        .hasLineCount(1);

    kegver("renew out").assertStatus(0);
  }

  @Test
  void anEarlierCasCertificateRenewsEarlyAndIsOwedOnceThatCasKeyIsGone() throws Exception {
    int port;
    try (Server before = Server.start(file("data"))) {
      port = before.port();
      Files.writeString(file("code.txt"), before.code(NAME, 1));
      kegver("enroll --out old --key-type ec-p256 --code-file code.txt", before.pinned())
          .assertStatus(0);
    }
    String serial = pair("old").serialHex();
    Openssl openssl = new Openssl(programs());
    openssl.run(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=Next -days 900"
            + " -addext keyUsage=keyCertSign,cRLSign -keyout data/ca-key.pem -out data/ca.pem");
    for (String kept : list("data/kept-cas")) {
      Files.delete(file("data/kept-cas/" + kept));
    }

    try (Server after = Server.start(file("data"), "--port=" + port)) {
      assertThat(kegver("renew old").assertStatus(0).out()).contains("asks for", "Renewed");
      openssl.run("verify -CAfile data/ca.pem old/cert.pem");
      assertThat(kegver("renew old").assertStatus(0).out()).isEmpty();

      Result result = kegver("revoke", after.asAdmin("--reason", "superseded", "--serial", serial));
      assertThat(result.assertStatus(3).out()).startsWith("Owed: serial " + serial);
      assertThat(result.err()).contains("1 revocation still owed");
    }
  }

  @Test
  void aRefusedReasonIsExplainedAndRevokesNothing() {
    assertThat(kegver("revoke out --reason stolen").assertStatus(1).err())
        .contains("keyCompromise");
    kegver("revoke out --reason privilegeWithdrawn").assertStatus(1);

    kegver("renew out").assertStatus(0);
  }

  @Test
  void wrongUsageIsToldBeforeAnythingIsSent() {
    Map<String, String> lines = new LinkedHashMap<>();
    lines.put("--token-env T", "one of --serial and --requester");
    lines.put("--serial 01 --requester a", "one of --serial and --requester");
    lines.put("--serial xyz", "hexadecimal");
    lines.put("out --serial=", "hexadecimal");
    lines.put("--requester=", "is empty");
    lines.put("out --requester a", "for an administrator");
    lines.put("out --token-env T", "only one of");
    lines.put("--client-cert out/cert.pem", "go together");
    lines.put("absent", "no such file");

    lines.forEach(
        (line, part) ->
            assertThat(
                    kegver("revoke --reason superseded --ca " + relay.url() + " " + line)
                        .assertStatus(2)
                        .err())
                .contains(part));
    assertThat(relay.count()).isZero();
  }

  private Result asAdmin(String... arguments) {
    return kegver("revoke", server.asAdmin(arguments));
  }

  private static JsonNode json(Result result) throws IOException {
    return new ObjectMapper().readTree(result.out());
  }
}
