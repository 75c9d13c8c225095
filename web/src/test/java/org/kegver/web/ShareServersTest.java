package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.security.Role;
import tools.jackson.databind.JsonNode;

/** What a service shows of the servers of its shared keys, and how it follows a resharing. */
@Tag("slow")
class ShareServersTest {
  private static final String SHARED_KEY = "kegver.ca.shared-key=client";
  private static final String QUIET = "logging.level.org.kegver=off";

  private final Path data = TestService.newFolder();

  @Test
  void aServiceReportsItsServersAndIssuesAgainAfterOneIsReplaced() throws Exception {
    try (SampleCluster cluster = new SampleCluster(data).run("a", "b", "c")) {
      PublicKey key = cluster.certify("CN=Shared CA", data);
      try (TestService service = TestService.startIn(data, SHARED_KEY, QUIET)) {
        String labels = labels(service, "present");
        service.enroll().certificate().verify(key);
        losesOneServerAndThenAnother(service, cluster, labels);

        String fingerprint = cluster.replaceCWithD().newCluster().fingerprint();
        cluster.run("a", "b", "d");
        Readiness.await(
            "the other epoch is seen", () -> count(service).toString().contains("another epoch"));
        awaitAnswering(service, 0);
        assertThat(overview(service)).contains("kegver shared update");
        SharedKeyClient.update(cluster.client(), cluster.folder("d"), fingerprint, warning -> {});
        cluster.run("a", "d");

        X509Certificate issued = service.enroll().certificate();
        issued.verify(key);
        assertThat(cluster.logFile("d"))
            .content()
            .contains(Bytes.of(issued.getTBSCertificate()).sha256().hex());
        Readiness.awaitReady(service);
        assertThat(metrics(service)).contains("server=\"d\"} 1.0").doesNotContain("server=\"c\"");
      }
    }
  }

  @Test
  void anEarlierCasKeyIsWatchedAndFollowedButLeavesTheServiceReady() throws Exception {
    try (SampleCluster first = new SampleCluster(data).run("a", "b");
        SampleCluster second = new SampleCluster(data.resolve("second")).run("a", "b")) {
      PublicKey key = first.certify("CN=Shared CA", data);
      String caId;
      String labels;
      try (TestService service = TestService.startIn(data, SHARED_KEY, QUIET)) {
        service.enroll();
        caId = service.bean(CaKeys.class).presentId().orElseThrow();
        labels = labels(service, "earlier");
      }
      String fingerprint = first.replaceCWithD().newCluster().fingerprint();
      second.certify("CN=Second CA", data);

      try (TestService service =
          TestService.startIn(data, "kegver.ca.shared-key=second/client", QUIET)) {
        Readiness.awaitReady(service);
        assertThat(overview(service)).contains("For the earlier CA CN=Shared CA, 0 of 3");

        Files.copy(
            first.folder("d").resolve("cluster.conf"),
            first.client().resolve("cluster.conf"),
            StandardCopyOption.REPLACE_EXISTING);
        awaitMetric(service, "kegver_share_files_unused" + labels + "} 1.0");
        assertThat(overview(service)).contains("do not fit each other");

        first.run("b", "d");
        SharedKeyClient.update(first.client(), first.folder("d"), fingerprint, warning -> {});
        awaitMetric(service, "kegver_share_servers_answering" + labels + "} 2.0");
        service.clock().advance(Duration.ofHours(2));
        Reply crl = service.nobody().get("/api/v1/ca/issuers/" + caId + "/crl").assertStatus(200);
        Calls.crl(crl.bytes()).verify(key);
      }
    }
  }

  /** How the metrics' labels for the service's present CA begin. */
  private static String labels(TestService service, String role) {
    String caId = service.bean(CaKeys.class).presentId().orElseThrow();
    return "{ca=\"" + caId + "\",role=\"" + role + "\"";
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
