package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** No call without right credentials writes to the database, by H2's own record of statements. */
@Tag("slow")
class AnonymousCallsTest {
  @Test
  void nothingIsWritten() {
    String client = "spring.security.oauth2.client.";
    // The provider is never called: no sign-in comes back with its cookie.
    String nowhere = "=https://provider.invalid/";
    try (TestService service =
        TestService.start(
            client + "provider.bank.authorization-uri" + nowhere,
            client + "provider.bank.token-uri" + nowhere,
            client + "provider.bank.jwk-set-uri" + nowhere,
            client + "registration.bank.client-id=kegver",
            client + "registration.bank.client-authentication-method=none",
            client + "registration.bank.authorization-grant-type=authorization_code",
            client + "registration.bank.redirect-uri={baseUrl}/login/oauth2/code/bank",
            client + "registration.bank.scope=openid",
            "kegver.oidc.roles-claim=roles",
            "kegver.oidc.local-accounts=true",
            "kegver.ledger.checkpoint-interval=1d",
            "spring.session.jdbc.cleanup-cron=-")) {
      JdbcClient db = service.bean(JdbcClient.class);
      service.admin().get("/api/v1/ledger/checkpoints").assertStatus(200);
      db.sql("set query_statistics true").update();
      Client browser = service.nobody().with("Accept", "text/html");

      for (Client stranger :
          List.of(
              browser,
              browser.with("Cookie", "SESSION=" + UUID.randomUUID()),
              service.as("kgv_code_0"),
              service.as("kgv_token_0"))) {
        for (String path :
            List.of(
                "/",
                "/login",
                "/login?wrong",
                "/logout",
                "/error",
                "/nothing",
                "/assets/pages.css",
                "/assets/nothing",
                "/oauth2/authorization/bank",
                "/oauth2/authorization/nobody",
                "/login/oauth2/code/bank?code=1&state=2",
                "/actuator/health",
                "/actuator/health/readiness",
                "/api/v1/parameters",
                "/api/v1/ca/crl",
                "/api/v1/enrollments",
                "/api/v1/tickets",
                "/.well-known/est/cacerts",
                "/.well-known/est/simpleenroll")) {
          stranger.get(path);
          stranger.post(path, "a");
        }
      }
      Reply form = browser.get("/login");
      Reply wrong =
          browser
              .with("Cookie", form.header("Set-Cookie").split(";", 2)[0])
              .with("Content-Type", "application/x-www-form-urlencoded")
              .post(
                  "/login",
                  "username=admin&password=wrong&_csrf="
                      + form.text().replaceAll("(?s).*name=\"_csrf\" value=\"([^\"]+).*", "$1"));

      assertThat(wrong.header("Location")).endsWith("?wrong");
      assertThat(
              db.sql("select lower(sql_statement) from information_schema.query_statistics")
                  .query(String.class)
                  .list())
          .anyMatch(statement -> statement.contains("from accounts"))
          .noneMatch(statement -> statement.matches("(?s).*\\b(insert|update|delete|merge)\\b.*"));
    }
  }
}
