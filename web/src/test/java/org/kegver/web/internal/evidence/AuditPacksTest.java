package org.kegver.web.internal.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.evidence.sibling.pack.PackAudit;
import org.kegver.evidence.sibling.pack.PackFile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.security.Role;

/** The service's clock moves over three days, so it is not the shared one. */
@Tag("slow")
class AuditPacksTest {
  @TempDir Path folder;

  @Test
  void eachDaysPackPassesFromTheRouteAndFromThePage() throws Exception {
    try (TestService service = TestService.start()) {
      LocalDate day = LocalDate.ofInstant(service.clock().instant(), ZoneOffset.UTC);
      TestService.Enrolled first = service.enroll();
      service.clock().advance(Duration.ofDays(2));
      Ledgers.renew(service, first);
      service.enroll();
      Client officer = service.as(Role.OFFICER);
      Visitor visitor = Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER));

      assertThat(audit(service, officer.get("/api/v1/ledger" + path(day))))
          .contains("passed", "\"requestsVerified\":1,");
      assertThat(audit(service, officer.get("/api/v1/ledger" + path(day.plusDays(1)))))
          .contains("passed", "\"requestsVerified\":0,");
      assertThat(audit(service, visitor.get(path(day.plusDays(2)))))
          .contains("passed", "\"requestsVerified\":3,");
      assertThat(visitor.get("/").text()).contains("action=\"/pack\"");
      officer
          .get("/api/v1/ledger/pack?from=2026-02-30&to=2026-12-31")
          .assertProblem(400, "bad-input");
      officer
          .get("/api/v1/ledger/pack?from=2027-01-01&to=2026-12-31")
          .assertProblem(400, "bad-input");
    }
  }

  private static String path(LocalDate day) {
    return "/pack?from=" + day + "&to=" + day;
  }

  private String audit(TestService service, Reply reply) throws Exception {
    try (PackFile pack =
        PackFile.open(Files.write(folder.resolve("pack.zip"), reply.assertStatus(200).bytes()))) {
      PackAudit audit =
          new PackAudit(
              pack,
              Ledgers.keys(service),
              Certificate.readAll(Bytes.utf8(service.file("ca.pem")).toArray()));
      audit.follow(work -> work.get().run());
      return audit.finish(List.of()).json().toString();
    }
  }
}
