package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.TestCa;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import tools.jackson.databind.JsonNode;

/** The runbook for a leaked ticket key, from start to end. */
@Tag("slow")
class RotationTest {
  private static final String OLD = TestCa.parameters().fingerprint();
  private static final String SET = "/api/v1/admin/parameters/" + OLD;

  @Test
  void distrustListsTheAffectedAndRotationNeedsNoRestart() {
    try (TestService service = TestService.start()) {
      Enrolled before = service.enroll(service.newCode("before.example.org", 9));
      service.clock().advance(Duration.ofHours(1));
      Enrolled after = service.enroll(service.newCode("after.example.org", 9));
      Code code = service.newCode();
      Prover old = service.prover(code.name());
      Prover.Result inFlight = service.request(code);

      // Within the second of the Receipt, which has no finer time.
      Instant verified =
          Receipt.ofCertificate(after.certificatePem().getBytes(UTF_8)).orElseThrow().verifiedAt();
      service.clock().advance(Duration.ofMinutes(1));
      distrust(service, verified.plusMillis(999)).assertStatus(204);

      assertThat(affected(service)).containsExactly(after.keyHash());
      distrust(service, verified.plusSeconds(5)).assertProblem(400, "bad-input");
      service.nobody().get("/api/v1/parameters/current").assertProblem(503, "no-parameters");
      Calls.ticket(service.as(code), old).assertProblem(422, "parameters-not-current");
      Calls.enroll(service.as(code), inFlight).assertProblem(422, "parameters-distrusted");
      service
          .as(after.code())
          .post(Calls.ENROLLMENTS, Calls.plain(after))
          .assertProblem(422, "parameters-distrusted");
      service.as(before.code()).post(Calls.ENROLLMENTS, Calls.plain(before)).assertStatus(201);

      String fresh =
          service
              .admin()
              .post("/api/v1/admin/parameters", "")
              .assertStatus(201)
              .field("fingerprint");

      assertThat(service.enroll(code).result().report().parametersFingerprint()).contains(fresh);
      JsonNode sets = service.nobody().get("/api/v1/parameters").json();
      assertThat(sets.findValuesAsString("fingerprint")).containsExactly(fresh, OLD);
      assertThat(sets.findValuesAsString("current")).containsExactly("true", "false");
      assertThat(service.nobody().get("/api/v1/parameters/" + OLD).text())
          .isEqualTo(TestCa.parameters().pem());
      Reply audit = service.admin().post("/api/v1/verify", after.result().request());
      assertThat(audit.field("verdict")).isEqualTo("ok");
      assertThat(audit.field("distrustedFrom")).isEqualTo(verified.toString());
      assertThat(Calls.rows(service, "action", "distrust-parameters")).hasSize(1);
    }
  }

  private static Reply distrust(TestService service, Instant from) {
    return service
        .admin()
        .post(SET + "/distrust", new Json().put("from", from).put("reason", "leak"));
  }

  private static List<String> affected(TestService service) {
    return service
        .admin()
        .get("/api/v1/enrollments?distrusted=" + OLD)
        .assertStatus(200)
        .json()
        .findValuesAsString("keyHash");
  }
}
