package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.security.Role;
import tools.jackson.databind.JsonNode;

/** What a service shows of the servers of its shared keys, and how it follows a resharing. */
@Tag("slow")
class ShareServersTest {
  private static final String QUIET = "logging.level.org.kegver=off";

  private final Path data = TestService.newFolder();

  @Test
  void aServiceReportsTheServersOfItsPresentCaAndOfAnEarlierOne() throws Exception {
    try (SampleCluster first = new SampleCluster(data).run("a", "b", "c");
        SampleCluster second = new SampleCluster(data.resolve("second")).run("a", "b")) {
      first.certify("CN=Shared CA", data);
      String caId;
      try (TestService service = TestService.startIn(data, "kegver.ca.shared-key=client", QUIET)) {
        caId = service.bean(CaKeys.class).presentId().orElseThrow();
        service.enroll();
        losesOneServerAndThenAnother(service, first, "{ca=\"" + caId + "\",role=\"present\"");
      }

      first.run();
      second.certify("CN=Second CA", data);
      try (TestService service =
          TestService.startIn(data, "kegver.ca.shared-key=second/client", QUIET)) {
        Readiness.awaitReady(service);
        assertThat(overview(service)).contains("For the earlier CA CN=Shared CA, 0 of 3");
        first.run("a", "b");
        awaitMetric(service, "_answering{ca=\"" + caId + "\",role=\"earlier\"} 2.0");
      }
    }
  }

  private static void losesOneServerAndThenAnother(
      TestService service, SampleCluster cluster, String labels) throws IOException {
    assertThat(awaitAnswering(service, 3).get("warnings")).isEmpty();
    assertThat(overview(service))
        .contains("For CN=Shared CA, 3 of 3 share servers answer, and the key needs 2.")
        .doesNotContain("The server ");

    cluster.run("a", "b");
    JsonNode count = awaitAnswering(service, 2);
    Readiness.assertReady(service);
    assertThat(count.get("servers").asInt()).isEqualTo(3);
    assertThat(count.get("threshold").asInt()).isEqualTo(2);
    assertThat(count.get("warnings")).hasSize(1);
    assertThat(service.nobody().get("/actuator/health").text())
        .doesNotContain(cluster.address("c"));
    assertThat(overview(service)).contains("The server c at " + cluster.address("c"));
    String metrics = metrics(service);
    assertThat(metrics)
        .contains(
            "kegver_share_servers" + labels + "} 3.0",
            "kegver_share_servers_answering" + labels + "} 2.0",
            "kegver_share_servers_threshold" + labels + "} 2.0",
            "kegver_share_server_up" + labels + ",server=\"b\"} 1.0",
            "kegver_share_server_up" + labels + ",server=\"c\"} 0.0");
    String rules = Files.readString(Path.of("../docs/ca/alerts.yml"));
    assertThat(AlertRulesTest.find("(kegver_share_\\w+)", rules))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(metrics).contains(name + labels));

    cluster.run("a");
    awaitAnswering(service, 1);
    Readiness.assertNotReady(service, "cannot sign");
    cluster.run("a", "c");
    Readiness.awaitReady(service);
  }

  private static JsonNode awaitAnswering(TestService service, int servers) {
    Readiness.await(servers + " answer", () -> count(service).get("answering").asInt() == servers);
    return count(service);
  }

  private static void awaitMetric(TestService service, String line) {
    Readiness.await(line, () -> metrics(service).contains(line));
  }

  private static JsonNode count(TestService service) {
    return service
        .nobody()
        .get("/actuator/health")
        .json()
        .at("/components/enrollment/details/shareServers/0");
  }

  private static String metrics(TestService service) {
    return service.as(Role.MONITOR).get("/actuator/prometheus").assertStatus(200).text();
  }

  private static String overview(TestService service) {
    return Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER)).get("/").text();
  }
}
