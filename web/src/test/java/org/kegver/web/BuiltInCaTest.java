package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.Test;
import org.kegver.Forger;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.internal.Bytes;
import org.kegver.internal.Json;
import org.kegver.internal.pkix.Request;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.security.Role;
import tools.jackson.databind.JsonNode;

/** What the built-in CA hands out, as ordinary clients and a public linter see it. */
class BuiltInCaTest {
  private static final String CLIENT_AUTH = KeyPurposeId.id_kp_clientAuth.getId();

  private final TestService service = TestService.shared();

  @Test
  void opensslFetchesTheCrlThatACertificateNames() throws Exception {
    Enrolled good = service.enroll();
    Enrolled revoked = service.enroll();

    Calls.compromise(service, revoked.keyHash()).assertStatus(200);

    assertThat(OutsideTools.verifyWithCrl(good)).isEqualTo("stdin: OK\n");
    assertThat(OutsideTools.verifyWithCrl(revoked)).contains("certificate revoked");
  }

  @Test
  void thePlainPortHasTheIssuersCertificateAndNoRouteOrPage() throws Exception {
    Enrolled enrolled = service.enroll();
    URI issuer = issuerUrl(enrolled);
    Client plain =
        new Client(service.nobody().http(), "http://" + issuer.getAuthority(), Map.of())
            .with("Authorization", "Bearer " + service.token(Role.ADMIN));

    Reply reply = plain.get(issuer.getPath()).assertStatus(200);

    assertThat(reply.header("Content-Type")).isEqualTo("application/pkix-cert");
    assertThat(reply.bytes())
        .isEqualTo(Pki.certificates(enrolled.chainPem().getBytes(UTF_8)).get(0).getEncoded());
    for (String path : List.of("/login", "/api/v1/ledger", "/pki/" + "0".repeat(32) + ".crl")) {
      plain.get(path).assertProblem(404, "not-found");
    }
    plain.post(issuer.getPath(), "x").assertProblem(413, "too-large");
  }

  @Test
  void aHostInTheSubjectAloneBecomesAnAlternativeNameAndTheKeyRenewsWithIt() throws Exception {
    Enrolled host = enroll("ec-p256", "CN=only.example.org");

    assertThat(host.certificate().getSubjectAlternativeNames())
        .containsExactly(List.of(2, "only.example.org"));
    service
        .as(host)
        .post(Calls.ENROLLMENTS, Calls.plain(host.result().keyPair(), "only.example.org"))
        .assertStatus(201);
    service
        .as(host)
        .post("/.well-known/est/simplereenroll", host.result().request())
        .assertStatus(200);
  }

  @Test
  void aKeyIsStillItsOwnersWhenACaHasSortedItsSubject() {
    Enrolled host = enroll("ec-p256", "CN=Till,O=Example");
    Bytes sorted =
        Request.write(
            Forger.keyOf(host.result().keyPair()),
            Bytes.of(new X500Principal("O=Example,CN=Till").getEncoded()),
            Bytes.EMPTY,
            Optional.empty());

    // This CA sorts nothing, so its certificate does not grant that order. The key is not flagged.
    service
        .as(host)
        .post(Calls.ENROLLMENTS, sorted.toArray())
        .assertProblem(403, "names-not-allowed");
  }

  @Test
  void aSubjectThatNamesNoHostGetsAClientCertificate() throws Exception {
    X509Certificate certificate = enroll("ec-p256", "CN=Pump 17,O=Example").certificate();

    assertThat(certificate.getSubjectAlternativeNames()).isNull();
    assertThat(certificate.getExtendedKeyUsage()).containsExactly(CLIENT_AUTH);
  }

  @Test
  void aPublicLinterAcceptsEachKindOfCertificateAndCrl() throws Exception {
    List<Enrolled> kinds =
        List.of(
            enroll("rsa-2048", "CN=rsa.example.org", "rsa.example.org", "192.0.2.1"),
            enroll("ec-p384", "", "*.example.org", "spiffe://example.org/a", "ops@example.org"),
            enroll("ec-p256", "CN=subject.example.org,O=Example,C=DE"),
            enroll("ec-p256", "CN=Pump 18"));
    for (Enrolled enrolled : kinds) {
      OutsideTools.assertLintsClean(Pki.der(enrolled.certificate()), "CERTIFICATE");
    }
    for (String file : List.of("ca.pem", "tls.pem")) {
      OutsideTools.assertLintsClean(
          Pki.der(Pki.certificates(service.file(file).getBytes(UTF_8)).get(0)), "CERTIFICATE");
    }
    Calls.compromise(service, kinds.get(0).keyHash()).assertStatus(200);
    OutsideTools.assertLintsClean(Bytes.of(Calls.crl(service).getEncoded()), "X509 CRL");
  }

  @Test
  void anOperatorsCaIssuesOnlyWhatItsChainAllowsAndMakesNoDemoCode() throws Exception {
    GeneralSubtree[] inside = {
      new GeneralSubtree(new GeneralName(GeneralName.dNSName, "example.org"))
    };
    OwnCa ca =
        new OwnCa("Issuing")
            .key("EC", 384)
            .with(Extension.extendedKeyUsage, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
            .with(Extension.nameConstraints, new NameConstraints(inside, null))
            .under(new OwnCa("Root").lasting(Duration.ofDays(20)));
    String publicUrl = "kegver.ca.public-url=http://pki.example.org/";

    try (TestService own = TestService.startIn(ca.installIn(TestService.newFolder()), publicUrl)) {
      Enrolled host = Calls.renew(own, own.enroll());
      Code outside = own.newCode("bank.test", 1);
      Reply refused = Calls.enroll(own.as(outside), own.request(outside));
      Bytes emptyCrl = Bytes.of(Calls.crl(own).getEncoded());
      own.clock().advance(Duration.ofDays(21));
      Code late = own.newCode();

      assertThat(own.folder().resolve("demo-code.txt")).doesNotExist();
      assertThat(Calls.rows(own, "action", "demo.kegver.test")).isEmpty();
      assertThat(host.certificate().getSigAlgName()).isEqualTo("SHA384withECDSA");
      assertThat(host.certificate().getNotAfter()).isEqualTo(ca.chain().get(1).getNotAfter());
      assertThat(issuerUrl(host).toString()).startsWith("http://pki.example.org/pki/");
      assertThat(refused.assertProblem(502, "issuer-refused").field("detail"))
          .contains("name constraints");
      assertThat(own.bean(Issuer.class).obstacle().orElseThrow()).contains("CN=Root", "expired");
      Calls.enroll(own.as(late), own.request(late)).assertProblem(503, "issuer-unavailable");
      OutsideTools.assertLintsClean(Pki.der(host.certificate()), "CERTIFICATE");
      OutsideTools.assertLintsClean(emptyCrl, "X509 CRL");
    }
  }

  @Test
  void aPublicAddressGetsNoDemoCodeAndCertificatesNameTheServicesHost() throws Exception {
    try (TestService open =
        TestService.start(
            "server.address=0.0.0.0", "kegver.tls.names=127.0.0.1,*.example.org,ca.example.org")) {
      assertThat(open.folder().resolve("demo-code.txt")).doesNotExist();
      assertThat(issuerUrl(open.enroll()).getHost()).isEqualTo("ca.example.org");
    }
  }

  @Test
  void anUnfitCaOrAChosenPortThatIsTakenStopsTheStart() throws Exception {
    Path folder = StartTest.prepared();

    StartTest.serve(new OwnCa("Weak").key("RSA", 1024).installIn(folder), "--port", "0")
        .assertFailed(2, "RSA key of 1024 bits");
    StartTest.serve(new OwnCa("Old").lasting(Duration.ofDays(-1)).installIn(folder), "--port", "0")
        .assertFailed(2, "expired at");
    assertThat(folder.resolve("kept-cas")).doesNotExist();
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      String setting = "--kegver.ca.http-port=" + taken.getLocalPort();
      StartTest.serve(new OwnCa("Good").installIn(folder), "--port", "0", setting)
          .assertFailed(3, "choose another kegver.ca.http-port");
    }
  }

  private Enrolled enroll(String keyType, String subject, String... names) {
    Json order = new Json().put("subject", subject).put("names", List.of(names));
    JsonNode made =
        service.admin().post(CodeRules.CODES, new Json().put("codes", List.of(order))).json();
    Code code = new Code("", made.at("/codes/0/code").asString(), "");
    Prover prover =
        Prover.of(TestCa.parameters())
            .withKeyType(KeyType.of(keyType))
            .withSubject(subject)
            .withNames(names);
    return service.enroll(code, TestService.request(service.as(code), prover));
  }

  private static URI issuerUrl(Enrolled enrolled) throws Exception {
    var extensions = new X509CertificateHolder(enrolled.certificate().getEncoded()).getExtensions();
    return URI.create(
        AuthorityInformationAccess.fromExtensions(extensions)
            .getAccessDescriptions()[0]
            .getAccessLocation()
            .getName()
            .toString());
  }
}
