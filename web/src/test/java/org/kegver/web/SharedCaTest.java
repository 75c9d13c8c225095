package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.protocols.internal.sharedkey.threshold.DealtCluster;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.Issuer;

/** The built-in CA on a key that is shared 2 of 3. */
@Tag("slow")
class SharedCaTest {
  private static final String CRL = "/api/v1/ca/crl";

  private static DealtCluster cluster;
  private static TestService service;

  @BeforeAll
  static void start() throws Exception {
    Path data = TestService.newFolder();
    cluster = new DealtCluster(data, 2, 3).run(0, 1);
    writeCertificate(cluster.client(), "CN=Shared CA", data);
    cluster.run();
    service =
        TestService.startIn(data, "kegver.ca.shared-key=client", "logging.level.org.kegver=off");
  }

  static void writeCertificate(Path client, String name, Path data) throws IOException {
    Instant now = new TestClock().instant();
    try (SharedKeyClient key = new SharedKeyClient(client, Duration.ofMinutes(1), w -> {})) {
      Bytes der =
          key.caCertificate(
              new SharedKeyClient.Padding("sha256", false),
              DistinguishedName.parse(name),
              now,
              365,
              Optional.of(0));
      Files.writeString(data.resolve("ca.pem"), Pki.pem(List.of(der)));
    }
  }

  @AfterAll
  static void stop() {
    service.close();
    cluster.close();
  }

  @Test
  void whileServersAreDownAnEnrollmentWaitsAndIsNotLost() throws Exception {
    cluster.run(2);
    Code code = service.newCode();
    Prover.Result made = service.request(code);

    Reply refused = Calls.enroll(service.as(code), made).assertProblem(503, "issuer-unavailable");
    assertThat(refused.header("Retry-After")).isEqualTo("15");
    assertThat(refused.text()).doesNotContain(cluster.address(0).toString());

    cluster.run(0, 2);
    Reply reply = Calls.enroll(service.as(code), made);
    X509Certificate issued =
        Pki.certificates(reply.field("certificate").getBytes(StandardCharsets.UTF_8)).get(0);
    issued.verify(cluster.dealer().pair().getPublic());
    assertThat(reply.field("enrollment")).isEqualTo(refused.field("enrollment"));
    assertThat(cluster.logFile(0))
        .content()
        .contains(Bytes.of(issued.getTBSCertificate()).sha256().hex());
    assertThat(service.folder().resolve("ca-key.pem")).doesNotExist();
  }

  @Test
  void aCrlIsReusedOnlyWhileItIsComplete() throws Exception {
    cluster.run(1, 2);
    Enrolled enrolled = service.enroll();
    X509CRL first = crl();
    assertThat(crl()).isEqualTo(first);
    service.clock().advance(Duration.ofHours(2));
    X509CRL second = crl();
    assertThat(second.getThisUpdate()).isAfter(first.getThisUpdate());

    cluster.run();
    service.clock().advance(Duration.ofHours(2));
    assertThat(crl()).isEqualTo(second);
    assertThat(Calls.compromise(service, enrolled.keyHash()).assertStatus(200).field("owed"))
        .isEqualTo("1");
    service.nobody().get(CRL).assertProblem(503, "issuer-unavailable");

    cluster.run(0, 1);
    service.clock().advance(Duration.ofSeconds(15));
    assertThat(crl().isRevoked(enrolled.certificate())).isTrue();
  }

  @Test
  void theIssuerSaysWhetherEnoughServersAreUp() {
    Issuer issuer = service.bean(Issuer.class);
    cluster.run(0, 1);
    service.enroll();
    assertThat(issuer.obstacle()).isEmpty();

    cluster.run(2);
    Code code = service.newCode();
    Prover.Result made = service.request(code);
    Calls.enroll(service.as(code), made).assertStatus(503);
    assertThat(issuer.obstacle())
        .hasValueSatisfying(why -> assertThat(why).contains("cannot sign"));
  }

  @Test
  void aMissingOrForeignCertificateStopsTheStart() throws IOException {
    Path data = StartTest.prepared();
    String setting = "--kegver.ca.shared-key=" + cluster.client();

    StartTest.serve(data, setting).assertFailed(2, "kegver shared ca-cert");
    Files.writeString(data.resolve("ca.pem"), TestCa.caCertificatePem());
    StartTest.serve(data, setting)
        .assertFailed(2, "ca.pem: the first certificate is for another key");
  }

  @Test
  void aPublicLinterAcceptsItsCertificatesAndItsCrl() throws Exception {
    cluster.run(0, 1);
    Enrolled enrolled = service.enroll();
    service.clock().advance(Duration.ofHours(2));

    OutsideTools.assertLintsClean(Pki.der(enrolled.certificate()), "CERTIFICATE");
    OutsideTools.assertLintsClean(
        Pki.der(Pki.certificates(enrolled.chainPem().getBytes(StandardCharsets.UTF_8)).get(0)),
        "CERTIFICATE");
    OutsideTools.assertLintsClean(Bytes.of(crl().getEncoded()), "X509 CRL");
  }

  private static X509CRL crl() throws GeneralSecurityException {
    byte[] der = service.nobody().get(CRL).assertStatus(200).bytes();
    X509CRL crl =
        (X509CRL)
            CertificateFactory.getInstance("X.509").generateCRL(new ByteArrayInputStream(der));
    crl.verify(cluster.dealer().pair().getPublic());
    return crl;
  }
}
