package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

@Tag("slow")
class SignInTest {
  private final TestService service = TestService.shared();

  @Test
  void everyPageNeedsItsRoleAndEveryFormItsToken() {
    Visitor nobody = new Visitor(service);
    Visitor monitor = Visitor.signedIn(service, Visitor.hire(service, Role.MONITOR));
    Visitor officer = Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER));
    Visitor admin = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
    String id = Long.toString(service.enroll().number());
    List<String> walked = new ArrayList<>();
    service
        .context()
        .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
        .getHandlerMethods()
        .forEach(
            (mapping, handler) -> {
              String path = mapping.getPatternValues().iterator().next().replaceAll("\\{\\w+}", id);
              if (!handler.getBeanType().getPackage().equals(getClass().getPackage())
                  || path.equals("/login")) {
                return;
              }
              walked.add(path);
              boolean get = mapping.getMethodsCondition().toString().contains("GET");
              String query = path.equals("/pack") ? "?from=2020-01-01&to=2020-01-31" : "";
              Function<Visitor, Reply> call =
                  visitor -> get ? visitor.get(path + query) : visitor.post(path);
              assertThat(call.apply(nobody).assertStatus(302).header("Location"))
                  .endsWith("/login");
              call.apply(monitor).assertStatus(403);
              if (get || path.startsWith("/admin")) {
                call.apply(officer).assertStatus(path.startsWith("/admin") ? 403 : 200);
              }
              if (get) {
                assertThat(admin.get(path + query).assertStatus(200).header("Cache-Control"))
                    .contains("no-store");
                service.admin().get(path).assertStatus(302);
              } else {
                assertThat(admin.postWithoutToken(path).assertStatus(403).text())
                    .contains("nothing was done");
              }
            });
    assertThat(walked).hasSizeGreaterThan(20);
    admin.get("/api/v1/enrollments").assertStatus(401);
  }

  @Test
  void malformedParametersAreTheVisitorsFault() {
    Visitor officer = Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER));
    for (String path : List.of("/enrollments?", "/enrollments.csv?")) {
      for (String query : List.of("=7", "a%00=1", "name=%ff")) {
        officer.get(path + query).assertStatus(400);
      }
    }
    new Visitor(service).post("/login", "", "a").assertStatus(400);
  }

  @Test
  void aStrangerLeavesNoSessionAndIsLedBackAfterSigningIn() {
    JdbcClient db = service.bean(JdbcClient.class);
    Visitor visitor = new Visitor(service);
    assertThat(visitor.follow(visitor.get("/check"))).contains("Sign in");
    for (String wrong : List.of("wrong", "", "x".repeat(200), "\0")) {
      assertThat(visitor.follow(visitor.signIn("admin", wrong))).contains("password is wrong");
      assertThat(visitor.follow(visitor.signIn(wrong, "x".repeat(200))))
          .contains("password is wrong");
    }
    assertThat(
            db.sql("select count(*) from spring_session where principal_name is null")
                .query(Long.class)
                .single())
        .isZero();
    String name = Visitor.hire(service, Role.OFFICER);
    Reply reply = visitor.signIn(name, Visitor.PASSWORD);
    assertThat(reply.header("Location")).endsWith("/check");
    assertThat(reply.response().headers().allValues("Set-Cookie"))
        .filteredOn(cookie -> cookie.startsWith("SESSION"))
        .singleElement()
        .asString()
        .contains("Secure", "HttpOnly", "SameSite=Lax");
    assertThat(
            db.sql("select count(*) from spring_session where principal_name = ?")
                .param(name)
                .query(Long.class)
                .single())
        .isOne();
    visitor.post("/logout");
    assertThat(visitor.isSignedIn()).isFalse();
  }

  @Test
  void aChangedPasswordEndsEverySession() {
    String name = Visitor.hire(service, Role.OFFICER);
    Visitor one = Visitor.signedIn(service, name);
    Visitor other = Visitor.signedIn(service, name);
    String fresh = "another long password";
    assertThat(
            one.follow(
                one.post(
                    "/password", "current", "x".repeat(100), "password", fresh, "again", fresh)))
        .contains("current password is wrong");
    assertThat(
            one.follow(
                one.post(
                    "/password",
                    "current",
                    Visitor.PASSWORD,
                    "password",
                    "short",
                    "again",
                    "short")))
        .contains("at least 12");
    assertThat(
            one.follow(
                one.post(
                    "/password", "current", Visitor.PASSWORD, "password", fresh, "again", fresh)))
        .contains("is changed");
    assertThat(one.isSignedIn() || other.isSignedIn()).isFalse();
    one.signIn(name, fresh);
    assertThat(one.isSignedIn()).isTrue();
    service.bean(Accounts.class).setPassword("test", name, Visitor.PASSWORD);
    assertThat(one.isSignedIn()).isFalse();
  }

  @Test
  void aDisabledAccountIsSignedOutAndEnablingRevivesNothing() {
    String name = Visitor.hire(service, Role.OFFICER);
    Visitor idle = Visitor.signedIn(service, name);
    Visitor admin = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
    admin.post("/admin/accounts/disabled", "name", name, "disabled", "true");
    assertThat(new Visitor(service).signIn(name, Visitor.PASSWORD).header("Location"))
        .endsWith("wrong");
    admin.post("/admin/accounts/disabled", "name", name, "disabled", "false");
    assertThat(idle.isSignedIn()).isFalse();
    Visitor busy = Visitor.signedIn(service, name);
    service.bean(Accounts.class).setDisabled("test", name, true);
    assertThat(busy.isSignedIn()).isFalse();
  }

  @Test
  void tooManyWrongPasswordsShutOutTheRightOneToo() {
    try (TestService strict = TestService.start("kegver.limits.failed-logins-per-minute=1")) {
      for (int right = 0; right < 2; right++) {
        new Visitor(strict).signIn("admin", strict.file("admin-password.txt")).assertStatus(302);
      }
      assertThat(
              IntStream.range(0, 6)
                  .parallel()
                  .mapToObj(i -> new Visitor(strict).signIn("admin", "wrong").status()))
          .containsOnlyOnce(302)
          .contains(429);
      Visitor visitor = new Visitor(strict);
      Reply reply = visitor.signIn("admin", strict.file("admin-password.txt")).assertStatus(429);
      assertThat(reply.header("Retry-After")).matches("\\d+");
      assertThat(reply.text()).contains("Too many wrong");
      assertThat(visitor.isSignedIn()).isFalse();
    }
  }

  @Test
  void mistakesGetAPageThatNamesThem() {
    Visitor admin = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
    assertThat(admin.get("/nothing").assertStatus(404).text()).contains("<html", "no such page");
    assertThat(admin.get("/enrollments/999999999").assertStatus(404).text())
        .contains("no such enrollment");
    assertThat(admin.get("/enrollments/x").assertStatus(400).text())
        .contains("A number was expected");
    assertThat(admin.get("/enrollments?serial=xyz").assertStatus(400).text())
        .contains("is hexadecimal");
    assertThat(admin.get("/enrollments.csv?colour=red").assertStatus(400).text())
        .contains("colour");
    assertThat(admin.post("/check", "text", " ").assertStatus(400).text())
        .contains("Paste a request");
    assertThat(
            admin
                .post(
                    "/admin/codes/bulk",
                    "devices",
                    "a.example\n\nIP:nonsense",
                    "days",
                    "7",
                    "uses",
                    "1")
                .assertStatus(400)
                .text())
        .contains("Line 3", "No code was made", "a.example");
  }
}
