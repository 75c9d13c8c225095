package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.web.TestService;
import org.kegver.web.internal.security.Role;

class ParameterPagesTest {
  @Test
  void theRotateButtonMakesTheSetThatNewKeysUse() {
    try (TestService service = TestService.start()) {
      String name = Visitor.hire(service, Role.ADMIN);
      Visitor admin = Visitor.signedIn(service, name);
      String action =
          Visitor.find(
              admin.get("/admin/parameters").text(),
              "(?s)action=\"([^\"]+)\"(?:(?!</form>).)*Make new parameters");

      String page = admin.follow(admin.post(action));
      assertThat(page).contains("The rotation has begun");
      while (page.contains("id=\"running\"")) {
        LockSupport.parkNanos(200_000_000);
        page = admin.get("/admin/parameters").text();
      }

      String old = TestCa.parameters().fingerprint();
      String fresh = Visitor.find(page, "New keys now use the parameters <code>(\\w+)");
      assertThat(page).contains("Earlier", old);
      assertThat(
              service.nobody().get("/api/v1/parameters").json().findValuesAsString("fingerprint"))
          .containsExactly(fresh, old);
      assertThat(service.enroll().result().report().parametersFingerprint()).contains(fresh);
      assertThat(service.admin().get("/api/v1/ledger").text().lines())
          .anySatisfy(row -> assertThat(row).contains(name, fresh));
    }
  }
}
