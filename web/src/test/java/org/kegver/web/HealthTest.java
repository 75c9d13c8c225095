package org.kegver.web;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.sibling.base.Json;

/** Readiness means that an enrollment could succeed. The ledger's tests cover its own faults. */
@Tag("slow")
class HealthTest {
  @Test
  void withoutASignerOrCurrentParametersTheServiceIsAliveButNotReady() throws Exception {
    OwnCa ca = new OwnCa("Root").lasting(Duration.ofDays(20));
    try (TestService service = TestService.startIn(ca.installIn(TestService.newFolder()))) {
      Readiness.assertReady(service);

      service.clock().advance(Duration.ofDays(21));
      Readiness.assertNotReady(service, "CN=Root");

      service.clock().advance(Duration.ofDays(40_000));
      Readiness.assertNotReady(service, "parameters");
      service.clock().reset();
      Readiness.assertReady(service);

      service
          .admin()
          .post(
              "/api/v1/admin/parameters/" + TestCa.parameters().fingerprint() + "/distrust",
              new Json().put("from", service.clock().instant()))
          .assertStatus(204);
      Readiness.assertNotReady(service, "parameters");
    }
  }
}
