package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.internal.sharedkey.threshold.DealtCluster;
import org.kegver.protocols.sibling.SharedKeyClient;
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
    try (DealtCluster first = new DealtCluster(data, 2, 3).run(0, 1, 2);
        DealtCluster second = new DealtCluster(data.resolve("second"), 2, 2).run(0, 1)) {
      SharedCaTest.writeCertificate(first.client(), "CN=Shared CA", data);
      String caId;
      try (TestService service = TestService.startIn(data, "kegver.ca.shared-key=client", QUIET)) {
        caId = service.bean(CaKeys.class).presentId().orElseThrow();
        service.enroll();
        losesOneServerAndThenAnother(service, first, "{ca=\"" + caId + "\",role=\"present\"");
      }

      first.run();
      SharedCaTest.writeCertificate(second.client(), "CN=Second CA", data);
      try (TestService service =
              TestService.startIn(data, "kegver.ca.shared-key=second/client", QUIET);
          DealtCluster next = first.refreshed(data.resolve("next")).run(0, 1, 2)) {
        followsTheEarlierKey(service, next, caId);
      }
    }
  }

  private void followsTheEarlierKey(TestService service, DealtCluster next, String caId)
      throws Exception {
    String labels = "{ca=\"" + caId + "\",role=\"earlier\"} ";
    Readiness.await(
        "the epoch is seen",
        () -> service.nobody().get("/actuator/health").text().contains("another epoch"));
    Readiness.awaitReady(service);
    assertThat(overview(service))
        .contains("For the earlier CA CN=Shared CA, 0 of 3", "kegver shared update");

    Files.copy(
        next.client().resolve("cluster.conf"),
        data.resolve("client/cluster.conf"),
        StandardCopyOption.REPLACE_EXISTING);
    awaitMetric(service, "kegver_share_files_unused" + labels + "1.0");
    assertThat(overview(service)).contains("shared-public.pem is still the old one");

    SharedKeyClient.update(data.resolve("client"), next.client(), next.fingerprint(), w -> {});
    awaitMetric(service, "kegver_share_servers_answering" + labels + "3.0");
    service.clock().advance(Duration.ofHours(2));
    Reply crl = service.nobody().get("/api/v1/ca/issuers/" + caId + "/crl").assertStatus(200);
    Calls.crl(crl.bytes()).verify(next.dealer().pair().getPublic());
  }

  private static void losesOneServerAndThenAnother(
      TestService service, DealtCluster cluster, String labels) throws IOException {
    assertThat(awaitAnswering(service, 3).get("warnings")).isEmpty();
    assertThat(overview(service))
        .contains("For CN=Shared CA, 3 of 3 share servers answer, and the key needs 2.")
        .doesNotContain("The server s");

    cluster.run(0, 1);
    JsonNode count = awaitAnswering(service, 2);
    Readiness.assertReady(service);
    assertThat(count.get("servers").asInt()).isEqualTo(3);
    assertThat(count.get("threshold").asInt()).isEqualTo(2);
    assertThat(count.get("warnings")).hasSize(1);
    assertThat(service.nobody().get("/actuator/health").text())
        .doesNotContain("s2", cluster.address(2).toString());
    assertThat(overview(service)).contains("The server s2 at " + cluster.address(2));
    String metrics = metrics(service);
    assertThat(metrics)
        .contains(
            "kegver_share_servers" + labels + "} 3.0",
            "kegver_share_servers_answering" + labels + "} 2.0",
            "kegver_share_servers_threshold" + labels + "} 2.0",
            "kegver_share_server_up" + labels + ",server=\"s1\"} 1.0",
            "kegver_share_server_up" + labels + ",server=\"s2\"} 0.0");
    String rules = Files.readString(Path.of("../docs/ca/alerts.yml"));
    assertThat(AlertRulesTest.find("(kegver_share_\\w+)", rules))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(metrics).contains(name + labels));

    cluster.run(0);
    awaitAnswering(service, 1);
    Readiness.assertNotReady(service, "cannot sign");
    cluster.run(0, 2);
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
