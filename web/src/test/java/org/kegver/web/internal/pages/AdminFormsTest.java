package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.RequesterSearch;
import org.kegver.web.internal.requester.RequesterSearch.Selection;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;

class AdminFormsTest {
  private static final Actor TESTER = Actor.unlimited("test");

  private final TestService service = TestService.shared();
  private final Visitor admin = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
  private final String domain = "z" + RandomSecrets.random(4).hex() + ".test";

  @Test
  void postsThatArriveTogetherMakeOneCodeAndAllShowIt() {
    Reply preview = admin.post("/admin/codes/bulk", "devices", domain, "days", "7", "uses", "1");
    CompletableFuture<Reply> other = CompletableFuture.supplyAsync(() -> admin.confirm(preview));
    String page = admin.confirm(preview).assertStatus(200).text();

    assertThat(other.join().text()).isEqualTo(page);
    assertThat(found(domain)).hasSize(1);
    assertThat(page).contains(">--code-file</span> <span").doesNotContain("NAME");
    String code = Visitor.find(page, "(kgv_code_\\w+)");
    JdbcClient db = service.bean(JdbcClient.class);
    assertThat(db.sql("select answer from sent_forms").query(String.class).list())
        .isNotEmpty()
        .noneMatch(answer -> answer.contains(code) || answer.contains(Bytes.utf8(code).hex()));
    Requester made = found(domain).get(0);
    assertThat(admin.post("/admin/codes/csv", "codes", code).text())
        .isEqualTo(
            "\"code\",\"label\",\"subject\",\"names\",\"expiresAt\",\"uses\",\"requester\"\r\n"
                + "\"%s\",\"DNS:%s\",\"\",\"DNS:%s\",\"%s\",\"1\",\"%s\"\r\n"
                    .formatted(
                        code, domain, domain, made.code().orElseThrow().expiresAt(), made.id()));

    db.sql("update sent_forms set sent_at = sent_at - 601000").update();
    assertThat(admin.confirm(preview).assertStatus(409).text())
        .contains("sent before")
        .doesNotContain(code);
    assertThat(found(domain)).hasSize(1);
  }

  @Test
  void aBatchIsWhatWasMadeTogetherAndALaterRequesterIsNotHit() {
    make("before");
    List<Requester> batch = make("a", "b");
    Requester after = make("after").get(0);

    admin.confirm(admin.post("/admin/codes/disable", "batch", batch.get(0).id()));
    assertThat(found(domain))
        .extracting(Requester::disabled)
        .containsExactly(false, true, true, false);
    Reply preview =
        admin.post("/admin/codes/disable", "q", domain, "before", Long.toString(after.seq()));
    assertThat(admin.follow(admin.confirm(preview))).contains("1 requester is disabled");
    assertThat(found(domain))
        .extracting(Requester::disabled)
        .containsExactly(false, true, true, true);
    assertThat(admin.follow(admin.post("/admin/codes/disable", "confirmed", "true")))
        .contains("Find the requesters first");
  }

  @Test
  void aHostIsFoundWithinAPatternAndWildcardsOfSqlAreText() {
    var order =
        new Requesters.Order(
            "Tills",
            Grant.parse("", List.of(), List.of("**." + domain), ""),
            Duration.ofDays(1),
            1);
    Requesters.Created made = service.bean(Requesters.class).create(TESTER, List.of(order)).get(0);
    service.enroll(new Code(made.requester().id(), made.code(), "one." + domain));

    assertThat(found("ONE." + domain)).extracting(Requester::label).containsExactly("Tills");
    assertThat(found(domain.replace('.', '_'))).isEmpty();
    assertThat(
            admin.post("/admin/codes/find", "q", made.code().substring(0, 30)).header("Location"))
        .endsWith("/admin/codes");
  }

  @Test
  void aRequesterThatJoinsTheSearchAfterItsPreviewIsShownFirst() {
    var order =
        new Requesters.Order(
            "Tills",
            Grant.parse("", List.of(), List.of("**." + domain), ""),
            Duration.ofDays(1),
            1);
    Requesters.Created tills = service.bean(Requesters.class).create(TESTER, List.of(order)).get(0);
    make("one");
    String host = "one." + domain;
    Reply disable = admin.post("/admin/codes/disable", "q", host);
    Reply revoke = admin.post("/admin/codes/revoke", "q", host, "reason", "keyCompromise");
    service.enroll(new Code(tills.requester().id(), tills.code(), host));

    assertThat(admin.confirm(disable).text()).contains("now finds other requesters", "Tills");
    Reply again = admin.confirm(revoke);
    assertThat(again.text()).contains("now finds other requesters", "Tills");
    assertThat(found(host)).extracting(Requester::disabled).containsExactly(false, false);
    assertThat(admin.follow(admin.confirm(again)))
        .contains("2 requesters disabled, and 1 certificate revoked");
    assertThat(
            admin.follow(admin.post("/admin/codes/revoke", "q", host, "reason", "keyCompromise")))
        .contains("Nothing changed");
  }

  @Test
  void aRefusedFileComesBackAsText() {
    String list = "names,uses\n" + domain + ",</textarea>\n";
    assertThat(
            admin
                .upload("/admin/codes/bulk", list, "days", "7", "uses", "1")
                .assertStatus(400)
                .text())
        .contains(">names,uses\n" + domain + ",&lt;/textarea&gt;\n</textarea>");
  }

  @Test
  void aSearchIsNotKeptAsASentForm() {
    JdbcClient.MappedQuerySpec<String> kept =
        service.bean(JdbcClient.class).sql("select id from sent_forms").query(String.class);
    List<String> before = kept.list();
    admin.post("/admin/codes/find", "q", domain).assertStatus(302);
    assertThat(kept.list()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aPlainRequestIsCheckedByWhatIsKnownOfItsKey() throws FormatException {
    TestService.Enrolled held = service.enroll(service.newCode());
    Request request = Request.read(held.result().request());
    String plain =
        FileKind.REQUEST.pem(PlainRequests.of(request, held.result().keyPair().getPrivate()));
    assertThat(admin.upload("/check", plain).text())
        .contains("<h2>Not verified", "its key was verified in enrollment " + held.number());

    admin.confirm(
        admin.post("/admin/enrollments/" + held.number() + "/compromise", "reason", "stolen"));
    assertThat(admin.upload("/check", plain).text()).contains("<h2>Do not rely on this key");
  }

  @Test
  void aRequesterIsFoundAsItsNamesWereTyped() {
    String address = "2001:db8::" + domain.substring(1, 5) + ":" + domain.substring(5, 9);
    Grant grant = Grant.parse("", List.of("münchen." + domain, "IP:" + address));
    service
        .bean(Requesters.class)
        .create(TESTER, List.of(new Requesters.Order("Shop", grant, Duration.ofDays(1), 1)));

    assertThat(found("München." + domain)).extracting(Requester::label).containsExactly("Shop");
    assertThat(found(address)).extracting(Requester::label).containsExactly("Shop");
  }

  @Test
  void aPreviewLeavesOutWhatIsAlreadyRevoked() {
    long gone = service.enroll(service.newCode("gone." + domain, 1)).number();
    long live = service.enroll(service.newCode("live." + domain, 1)).number();
    admin.confirm(admin.post("/admin/enrollments/" + gone + "/revoke", "crlReason", "superseded"));

    assertThat(admin.post("/admin/codes/revoke", "q", domain, "reason", "superseded").text())
        .contains("/enrollments/" + live + "\"")
        .doesNotContain("/enrollments/" + gone + "\"");
  }

  @Test
  void aTokenIsRemovedOnceItIsConfirmed() {
    String name = Visitor.hire(service, Role.OFFICER);
    String token = service.bean(Accounts.class).newToken("test", name);
    Reply preview = admin.post("/admin/accounts/remove-token", "name", name);
    service.as(token).get("/api/v1/enrollments").assertStatus(200);

    assertThat(admin.follow(admin.confirm(preview))).contains("is removed");
    service.as(token).get("/api/v1/enrollments").assertStatus(401);
    assertThat(admin.follow(admin.post("/admin/accounts/remove-token", "name", name)))
        .contains("Nothing changed");
  }

  private List<Requester> make(String... hosts) {
    List<Requesters.Order> orders =
        Arrays.stream(hosts)
            .map(
                host ->
                    new Requesters.Order(
                        "", Grant.parse("", List.of(host + "." + domain)), Duration.ofDays(1), 1))
            .toList();
    return service.bean(Requesters.class).create(TESTER, orders).stream()
        .map(Requesters.Created::requester)
        .toList();
  }

  private List<Requester> found(String text) {
    return service
        .bean(RequesterSearch.class)
        .find(TESTER, new Selection("", "", text), Long.MAX_VALUE, 10);
  }
}
