package org.kegver.web.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.DERPrintableString;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.pkcs.PKCS10CertificationRequestBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;

/** EST on the wire. The module tests has it with another project's client. */
class EstTest {
  private static final String ENROLL = "/.well-known/est/simpleenroll";
  private static final String REENROLL = "/.well-known/est/simplereenroll";

  private final TestService service = TestService.shared();

  @Test
  void anyoneGetsTheCaCertificatesAndHearsOfNoAttributes() throws Exception {
    Reply reply = service.nobody().get("/.well-known/est/cacerts");

    assertThat(reply.header("Content-Type")).isEqualTo("application/pkcs7-mime");
    assertThat(certificates(reply))
        .isEqualTo(Pki.certificates(service.file("ca.pem").getBytes(UTF_8)));
    service.nobody().get("/.well-known/est/csrattrs").assertStatus(204);
  }

  @Test
  void credentialsThatNoLongerServeDoNotStandInTheWayOfTheCas() {
    Enrolled stolen = service.enroll();
    service
        .admin()
        .post("/api/v1/admin/keys/" + stolen.keyHash() + "/compromise", "{}")
        .assertStatus(200);

    for (Client client : List.of(service.as(stolen), basic("kgv_code_wrong"))) {
      client.get("/.well-known/est/cacerts").assertStatus(200);
      client.get("/.well-known/est/csrattrs").assertStatus(204);
      client.post(ENROLL, "").assertStatus(401);
    }
  }

  /** The module tests has strongSwan's client, which needs one line. */
  @Test
  void answersInLinesThatOpenSslCanDecode() {
    Code code = service.newCode();

    for (Reply reply :
        List.of(
            service.nobody().get("/.well-known/est/cacerts"),
            basic(code.secret()).post(ENROLL, body(service.request(code))))) {
      assertThat(reply.assertStatus(200).text()).matches("([\\w+/]{64}\n)+[\\w+/=]{4,64}\n");
    }
  }

  @Test
  void toleratesWhiteSpaceAndIgnoresTheTransferEncoding() throws Exception {
    Code code = service.newCode();
    Prover.Result made = service.request(code);
    Client client = basic(code.secret()).with("Content-Transfer-Encoding", "binary");

    Reply reply =
        client.post(
            ENROLL, Base64.getMimeEncoder(60, " \t\r\n".getBytes(UTF_8)).encode(made.request()));

    assertThat(reply.header("Content-Type").replace(" ", ""))
        .isEqualTo("application/pkcs7-mime;smime-type=certs-only");
    assertThat(certificates(reply)).hasSize(1);
    assertThat(certificates(reply).get(0).getExtensionValue(Receipt.OID)).isNotNull();
    assertThat(client.post(ENROLL, body(made)).text()).isEqualTo(reply.text());
  }

  @Test
  void asksForBasic() {
    for (Client client : List.of(service.nobody(), basic("kgv_code_wrong"))) {
      assertThat(client.post(ENROLL, "").assertStatus(401).header("WWW-Authenticate"))
          .startsWith("Basic ");
    }
  }

  @Test
  void refusesInPlainText() {
    Code code = service.newCode();
    Client client = basic(code.secret());

    assertRefused(client.post(ENROLL, "nonsense"), 422, "not-verified");
    assertRefused(
        client.post(ENROLL, body(service.prover(code.name()).proveOffline())), 422, "ticket");
    assertRefused(
        client.post(ENROLL, body(service.request(service.newCode()))), 403, "names-not-allowed");
  }

  @Test
  void reenrollsWithANewKey() throws Exception {
    Enrolled first = service.enroll();
    Client client = service.as(first);
    Prover.Result next = TestService.request(client, service.prover(first.code().name()));

    assertThat(certificates(client.post(REENROLL, body(next))).get(0).getPublicKey().getEncoded())
        .isEqualTo(next.keyPair().getPublic().getEncoded());
  }

  @Test
  void reenrollsOnlyWithTheCertificateAndItsNames() {
    Enrolled first = service.enroll();
    Client client = service.as(first);
    Prover prover = service.prover(first.code().name());

    assertRefused(
        basic(first.code().secret()).post(REENROLL, body(first.result())), 403, "no-certificate");
    for (Prover fewer : List.of(prover.withNames(), prover.withSubject(""))) {
      assertRefused(
          client.post(REENROLL, body(TestService.request(client, fewer))), 403, "names-differ");
    }
    assertRefused(
        client.post(REENROLL, body(service.request(service.newCode()))), 403, "names-not-allowed");
  }

  /** Version 0.1.0 kept the case of a country, in codes and in certificates. */
  @Test
  void aCodeAndACertificateWithALowerCaseCountryEnrollAndRenew() throws Exception {
    String name = service.newCode().name();
    Grant stored = Grant.parse("CN=Till,C=#13026465", List.of("DNS:" + name));
    Requesters.Created created =
        service
            .bean(Requesters.class)
            .create(
                Actor.unlimited("test"),
                List.of(new Requesters.Order("", stored, Duration.ofDays(1), 2)))
            .get(0);
    Code code = new Code(created.requester().id(), created.code(), name);
    Prover typed = service.prover(name).withSubject("CN=TILL,C=de");
    // In hexadecimal, the CN is a PrintableString and the country stays in lower case.
    Prover old = typed.withSubject("CN=#130454696c6c,C=#13026465");

    Enrolled fresh = service.enroll(code, TestService.request(service.as(code), typed));
    Enrolled first = service.enroll(code, TestService.request(service.as(code), old));
    Client holder = service.as(first);
    Reply renewed = holder.post(REENROLL, body(TestService.request(holder, typed)));

    assertThat(List.of(fresh.certificate(), first.certificate(), certificates(renewed).get(0)))
        .extracting(certificate -> certificate.getSubjectX500Principal().getName())
        .containsExactly("CN=TILL,C=DE", "CN=Till,C=de", "CN=TILL,C=DE");
  }

  @Test
  void refusesARequestThatClaimsToBeBoundToItsConnection() throws Exception {
    Enrolled first = service.enroll();
    Client client = service.as(first);
    KeyPair key = first.result().keyPair();
    String name = first.code().name();
    ExtensionsGenerator names = new ExtensionsGenerator();
    names.addExtension(
        Extension.subjectAlternativeName,
        false,
        new GeneralNames(new GeneralName(GeneralName.dNSName, name)));
    PKCS10CertificationRequestBuilder renewal =
        new JcaPKCS10CertificationRequestBuilder(new X500Name("CN=" + name), key.getPublic())
            .addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, names.generate());
    byte[] unbound = renewal.build(Pki.signer(key.getPrivate())).getEncoded();
    byte[] bound =
        renewal
            .addAttribute(
                PKCSObjectIdentifiers.pkcs_9_at_challengePassword,
                new DERPrintableString("AAAAAAAAAAAAAAAA"))
            .build(Pki.signer(key.getPrivate()))
            .getEncoded();

    for (String path : List.of(ENROLL, REENROLL)) {
      assertRefused(client.post(path, Base64.getEncoder().encode(bound)), 400, "tls-unique");
    }
    client.post(REENROLL, Base64.getEncoder().encode(unbound)).assertStatus(200);
  }

  private Client basic(String password) {
    String pair = Base64.getEncoder().encodeToString(("anyone:" + password).getBytes(UTF_8));
    return service
        .nobody()
        .with("Authorization", "Basic " + pair)
        .with("Content-Type", "application/pkcs10");
  }

  private static byte[] body(Prover.Result made) {
    return Base64.getEncoder().encode(made.request());
  }

  private static void assertRefused(Reply reply, int status, String words) {
    assertThat(reply.assertStatus(status).header("Content-Type")).startsWith("text/plain");
    assertThat(reply.text()).contains(words);
  }

  private static List<X509Certificate> certificates(Reply reply) throws CertificateException {
    byte[] der = Base64.getMimeDecoder().decode(reply.assertStatus(200).bytes());
    return CertificateFactory.getInstance("X.509")
        .generateCertPath(new ByteArrayInputStream(der), "PKCS7")
        .getCertificates()
        .stream()
        .map(X509Certificate.class::cast)
        .toList();
  }
}
