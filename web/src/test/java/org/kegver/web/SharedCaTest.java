package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.Issuer;

/** The built-in CA on a key that is shared 2 of 3. */
@Tag("slow")
class SharedCaTest {
  private static final String CRL = "/api/v1/ca/crl";

  private static SampleCluster cluster;
  private static PublicKey key;
  private static TestService service;

  @BeforeAll
  static void start() throws Exception {
    Path data = TestService.newFolder();
    cluster = new SampleCluster(data).run("a", "b");
    key = cluster.certify("CN=Shared CA", data);
    cluster.run();
    service =
        TestService.startIn(data, "kegver.ca.shared-key=client", "logging.level.org.kegver=off");
  }

  @AfterAll
  static void stop() {
    service.close();
    cluster.close();
  }

  @Test
  void whileServersAreDownAnEnrollmentWaitsAndIsNotLost() throws Exception {
    cluster.run("c");
    Code code = service.newCode();
    Prover.Result made = service.request(code);

    Reply refused = Calls.enroll(service.as(code), made).assertProblem(503, "issuer-unavailable");
    assertThat(refused.header("Retry-After")).isEqualTo("15");
    assertThat(refused.text()).doesNotContain(cluster.address("a"));

    cluster.run("a", "c");
    Reply reply = Calls.enroll(service.as(code), made);
    X509Certificate issued =
        Pki.certificates(reply.field("certificate").getBytes(StandardCharsets.UTF_8)).get(0);
    issued.verify(key);
    assertThat(reply.field("enrollment")).isEqualTo(refused.field("enrollment"));
    assertThat(cluster.logFile("a"))
        .content()
        .contains(Bytes.of(issued.getTBSCertificate()).sha256().hex());
    assertThat(service.folder().resolve("ca-key.pem")).doesNotExist();
  }

  @Test
  void aCrlIsReusedOnlyWhileItIsComplete() throws Exception {
    cluster.run("b", "c");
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

    cluster.run("a", "b");
    service.clock().advance(Duration.ofSeconds(15));
    assertThat(crl().isRevoked(enrolled.certificate())).isTrue();
  }

  @Test
  void theIssuerSaysWhetherEnoughServersAreUp() {
    Issuer issuer = service.bean(Issuer.class);
    cluster.run("a", "b");
    service.enroll();
    assertThat(issuer.obstacle()).isEmpty();

    cluster.run("c");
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
    cluster.run("a", "b");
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
    crl.verify(key);
    return crl;
  }
}
