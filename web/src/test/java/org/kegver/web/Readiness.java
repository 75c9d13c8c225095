package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** What a load balancer sees of a service. */
public final class Readiness {
  private static final List<String> PATHS =
      List.of("/actuator/health", "/actuator/health/readiness");

  private Readiness() {}

  public static void assertReady(TestService service) {
    PATHS.forEach(path -> assertThat(ask(service, path).assertStatus(200).text()).contains("UP"));
  }

  /** The service must be alive all the same. */
  public static void assertNotReady(TestService service, String reason) {
    PATHS.forEach(
        path -> assertThat(ask(service, path).assertStatus(503).text()).contains("DOWN", reason));
    ask(service, "/actuator/health/liveness").assertStatus(200);
  }

  public static void awaitReady(TestService service) {
    await("the service is ready", () -> ask(service, PATHS.get(0)).status() == 200);
  }

  /** For what the service does by itself. The minute only ends a test that has failed. */
  public static void await(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(end - System.nanoTime()).as("waiting until %s", what).isPositive();
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
  }

  /** The service keeps an answer for a second of its clock. */
  private static Reply ask(TestService service, String path) {
    service.clock().advance(Duration.ofSeconds(1));
    return service.nobody().get(path);
  }
}
