package org.kegver.web.internal.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.Calls;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;

class HandedBackCertificatesTest {
  private static final TestService SERVICE = TestService.shared();

  private final TestService.Code code =
      SERVICE.newCode("back" + UUID.randomUUID() + ".example.org", 2);
  private final Prover.Result made = SERVICE.request(code);

  @Test
  void eachCertificateHasItsPageAndItsEvidenceAndIsNoCredential() throws Exception {
    String id = record();
    assertThat(record()).isEqualTo(id);
    Certificate early = certificate(0);
    Certificate late = certificate(60);
    assertThat(unreturned()).contains(code.name());
    assertThat(handBack(late, early)).containsExactly("added", "added");
    assertThat(unreturned()).doesNotContain(code.name());
    Decisions decisions = SERVICE.bean(Decisions.class);
    long row =
        decisions
            .withEachCertificate(decisions.get(Long.parseLong(id)))
            .get(1)
            .certificate()
            .orElseThrow()
            .seq();

    Visitor officer = Visitor.signedIn(SERVICE, Visitor.hire(SERVICE, Role.OFFICER));
    assertThat(officer.get("/enrollments/" + id + "?certificate=" + row).assertStatus(200).text())
        .contains(
            early.serialHex(), late.serialHex(), "/evidence?certificate=" + row, "Handed back by")
        .doesNotContain("does not hold up");
    assertThat(archived(id, "?certificate=" + row))
        .isEqualTo(FileKind.CERTIFICATE.pem(early.encoded()));
    assertThat(archived(id, "")).isEqualTo(FileKind.CERTIFICATE.pem(late.encoded()));
    officer.get("/enrollments/" + id + "?certificate=1").assertStatus(404);
    assertThat(decisions.holderOf(late.encoded())).isEmpty();
    assertThat(decisions.hasSerialAndKeyOf(late)).isFalse();

    Reply issued = SERVICE.as(code).post("/api/v1/enrollments", made.request()).assertStatus(201);
    assertThat(issued.field("enrollment")).isNotEqualTo(id);
  }

  @Test
  void stepCasCertificatesComeBackToo() throws Exception {
    SERVICE.bean(EnrollmentFlow.class).authorize(Route.STEP_CA, made.request());
    assertThat(handBack(certificate(0), certificate(-3), certificate(731)))
        .containsExactly("added", "unmatched", "unmatched");
  }

  @Test
  void aRequesterAddsFewLiveCertificatesAndAnAdministratorMore() throws Exception {
    record();
    Certificate[] many = new Certificate[20];
    for (int i = 0; i < many.length; i++) {
      many[i] = certificate(i);
    }
    Certificate oneMore = certificate(20);

    assertThat(handBack(many)).containsOnly("added");
    assertThat(handBack(oneMore, many[0])).containsExactly("skipped", "known");
    assertThat(
            SERVICE.admin().post("/api/v1/admin/import", batch(oneMore)).assertStatus(200).text())
        .contains("added");
  }

  @Test
  void aRequesterAddsAThousandCertificatesInAll() throws Exception {
    long id = Long.parseLong(record());
    JdbcClient db = SERVICE.bean(JdbcClient.class);
    // These stand in for expired certificates, which would slow every test that reads the ledger.
    for (int i = 1; i < 1000; i++) {
      db.sql(
              "insert into handed_back (seq, enrollment, certificate_hash, serial, not_after) values (?, ?, ?, '1', 0)")
          .params(-i, id, "expired" + i)
          .update();
    }
    try {
      assertThat(handBack(certificate(0), certificate(1))).containsExactly("added", "skipped");
    } finally {
      db.sql("delete from handed_back where seq < 0").update();
    }
  }

  @Test
  void aSelfSignedOrLargeCertificateIsRefused() throws Exception {
    record();
    X500Name name = new X500Name("CN=" + code.name());
    Date now = Date.from(SERVICE.clock().instant());
    byte[] own =
        new JcaX509v3CertificateBuilder(
                name, BigInteger.ONE, now, now, name, made.keyPair().getPublic())
            .build(Pki.signer(made.keyPair().getPrivate()))
            .getEncoded();

    assertThat(
            SERVICE
                .as(code)
                .post("/api/v1/certificates", batch(Certificate.decode(Bytes.of(own))))
                .text())
        .contains("unmatched", "self-signed");
    assertThat(handBack(certificate(0, padding(32 << 10)), certificate(0, padding(31 << 10))))
        .containsExactly("skipped", "added");
  }

  private static Extension padding(int bytes) throws IOException {
    return Extension.create(
        new ASN1ObjectIdentifier("2.999.1"), false, new DEROctetString(new byte[bytes]));
  }

  @Test
  void aPlainRequestRecordsNoKey() {
    SERVICE
        .as(code)
        .post("/api/v1/keys", Calls.plain(made.keyPair(), code.name()))
        .assertProblem(422, "not-verified");
  }

  private static String unreturned() {
    return SERVICE
        .admin()
        .get("/api/v1/enrollments?only=any-ca-unreturned")
        .assertStatus(200)
        .text();
  }

  private String record() {
    return SERVICE
        .as(code)
        .post("/api/v1/keys", made.request())
        .assertStatus(200)
        .field("enrollment");
  }

  private Certificate certificate(int inDays, Extension... more) throws FormatException {
    String pem =
        TestCa.outsideCertificatePem(
            made.keyPair().getPublic(),
            "CN=" + code.name(),
            SERVICE.clock().instant().plus(Duration.ofDays(inDays)),
            more);
    return Certificate.readAll(Bytes.utf8(pem).toArray()).get(0);
  }

  private static Json batch(Certificate... certificates) {
    List<String> items =
        Stream.of(certificates)
            .map(one -> Base64.getEncoder().encodeToString(one.encoded().toArray()))
            .toList();
    return new Json().put("certificates", items);
  }

  private List<String> handBack(Certificate... certificates) {
    return SERVICE
        .as(code)
        .post("/api/v1/certificates", batch(certificates))
        .assertStatus(200)
        .json()
        .path("results")
        .valueStream()
        .map(result -> result.path("outcome").asString())
        .toList();
  }

  private static String archived(String id, String query) throws Exception {
    byte[] zip =
        SERVICE
            .admin()
            .get("/api/v1/enrollments/" + id + "/evidence" + query)
            .assertStatus(200)
            .bytes();
    try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        if (entry.getName().equals("certificate.pem")) {
          return Text.decode(in.readAllBytes());
        }
      }
    }
    return "";
  }
}
