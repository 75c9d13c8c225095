package org.kegver.web.internal.issuer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.HybridRequests;
import org.kegver.Receipt;
import org.kegver.Seeded;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.MockEjbca.Fault;

/** Answers of EJBCA that do not mean what they seem to. */
@Tag("slow")
class EjbcaRetryTest {
  private static final TestService SERVICE = TestService.shared();

  /** What version 1 of the search answers when EJBCA's database fails. */
  private static final Fault NOTHING =
      (exchange, body) ->
          MockEjbca.send(exchange, 200, "{\"certificates\": [], \"more_results\": false}");

  private static MockEjbca ejbca;
  private static Ejbca issuer;
  private static Enrolled enrolled;
  private static Request request;

  @BeforeAll
  static void start() throws Exception {
    ejbca = new MockEjbca();
    Path folder = ejbca.newDataFolder();
    Files.writeString(
        folder.resolve("ejbca-ca.pem"), SERVICE.file("ca.pem"), StandardOpenOption.APPEND);
    issuer =
        new Ejbca(
            new EjbcaSettings(ejbca.url(), "a", "b", "c", Duration.ofMinutes(1), Duration.ZERO),
            new DataFolder(folder),
            SERVICE.bean(OutsideOrders.class),
            SERVICE.clock());
    enrolled = SERVICE.enroll();
    request = Request.read(enrolled.result().request());
  }

  @AfterAll
  static void stop() {
    ejbca.close();
  }

  @BeforeEach
  void reset() {
    ejbca.reset();
  }

  @Test
  void anEmptySearchIsNotBelievedAlone() {
    Issuer.Answer lost = issuer.issue(order(false));
    ejbca.next("search", NOTHING);

    assertThat(issuer.issue(order(true))).isInstanceOf(Issuer.Issued.class).isEqualTo(lost);
    assertThat(ejbca.issued).hasSize(1);
  }

  /** Rows of 30 KB are what a request for RSA-2048 makes. Pages of the larger ones must shrink. */
  @ParameterizedTest
  @CsvSource({"150, 30000", "40, 200000"})
  void version2IsReadToItsLastPage(int others, int rowBytes) throws Exception {
    Issuer.Answer lost = issuer.issue(order(false));
    issueForOtherKeys(others);
    ejbca.rowBytes = rowBytes;
    ejbca.next("search", NOTHING);

    assertThat(issuer.issue(order(true))).isInstanceOf(Issuer.Issued.class).isEqualTo(lost);
    assertThat(ejbca.forms).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"420, 0", "150, 30000"})
  void version1AloneFindsACertificateAmongMany(int others, int rowBytes) throws Exception {
    issuer.issue(order(false));
    MockEjbca.Stored lost = ejbca.issued.remove(0);
    issueForOtherKeys(others);
    ejbca.issued.add(lost);
    ejbca.rowBytes = rowBytes;
    ejbca.next("search-v2", bare(404));

    assertThat(issuer.issue(order(true)))
        .isInstanceOfSatisfying(
            Issuer.Issued.class,
            issued -> assertThat(issued.certificate()).isEqualTo(Bytes.of(lost.der())));
    assertThat(ejbca.forms).hasSize(1);
  }

  @Test
  void manyCertificatesOfOtherKeysDoNotHoldUpARetry() throws Exception {
    issuer.issue(order(false));
    ejbca.issued.clear();
    issueForOtherKeys(150);
    ejbca.rowBytes = 30_000;

    assertThat(issuer.issue(order(true))).isInstanceOf(Issuer.Issued.class);
    assertThat(ejbca.forms).hasSize(2);
  }

  /** The same end entity gets them, and each two expire in the same second. */
  private static void issueForOtherKeys(int count) throws IOException {
    SubjectPublicKeyInfo other =
        SubjectPublicKeyInfo.getInstance(
            Seeded.keyPair("EC", 256, "other").getPublic().getEncoded());
    ejbca.profile = c -> new MockEjbca.Content(c.subject(), c.names(), other, false, c.by());
    for (int i = 0; i < count; i++) {
      ejbca.expiry = ejbca.expiry.plusSeconds(i % 2);
      ejbca.issue(ejbca.forms.get(0));
    }
    ejbca.profile = UnaryOperator.identity();
  }

  @ParameterizedTest
  @EnumSource
  void aHybridRequestIsDefiniteFailure(HybridRequests.Place place) throws Exception {
    Request hybrid = Request.read(HybridRequests.of(enrolled.result(), place));

    assertThat(
            issuer.issue(new Issuer.Order(enrolled.number(), "test", hybrid, Bytes.EMPTY, false)))
        .isInstanceOf(Issuer.Refused.class)
        .asString()
        .contains("alternative key");
    assertThat(ejbca.forms).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"PRIVILEGE_WITHDRAWN, PRIVILEGES_WITHDRAWN", "SUPERSEDED, SUPERSEDED"})
  void aReasonIsSentByEjbcasName(RevocationReason reason, String name) throws Exception {
    Issuer.Issued issued = (Issuer.Issued) issuer.issue(order(false));

    issuer.revoke(Certificate.decode(issued.certificate()), reason);

    assertThat(ejbca.revoked.values()).containsExactly(name);
  }

  @Test
  void nothingIsAskedWhileTheSecondSearchFails() {
    ejbca.next("search-v2", bare(500));

    assertThat(issuer.issue(order(true))).isInstanceOf(Issuer.Unavailable.class);
    assertThat(ejbca.forms).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404})
  void theSecondSearchMayBeSwitchedOff(int status) {
    ejbca.next("search-v2", bare(status));

    assertThat(issuer.issue(order(true))).isInstanceOf(Issuer.Issued.class);
  }

  @Test
  void aCertificateThatASlowerTryHasJustRecordedIsTheAnswer() {
    issuer.issue(order(false));
    String username = ejbca.issued.get(0).username();
    Bytes recorded = Pki.der(enrolled.certificate());
    ejbca.reset();
    ejbca.issued.add(
        new MockEjbca.Stored(
            username, enrolled.certificate().getSerialNumber(), recorded.toArray()));

    assertThat(issuer.issue(order(true)))
        .isInstanceOfSatisfying(
            Issuer.Issued.class, issued -> assertThat(issued.certificate()).isEqualTo(recorded));
    assertThat(ejbca.forms).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CA token is offline for CA 'Issuing'.",
        "Signing CA 'CN=Issuing' is not active.",
        "The keys in the crypto token with id 7 could not be accessed."
      })
  void aCaThatIsSwitchedOffHasNotRefused(String message) {
    ejbca.next("pkcs10enroll", MockEjbca.error(400, message));

    assertThat(issuer.issue(order(false))).isInstanceOf(Issuer.Unavailable.class);
    assertThat(issuer.issue(order(true))).isInstanceOf(Issuer.Issued.class);
  }

  @Test
  void aLongMessageIsARefusalWhateverItsEndSays() {
    ejbca.next(
        "pkcs10enroll",
        MockEjbca.error(400, "Signing CA ".repeat(100_000) + "CA token is offline"));

    assertThat(issuer.issue(order(false))).isInstanceOf(Issuer.Refused.class);
  }

  @Test
  void aProfileNamesEjbcasOwn() {
    Profile profile =
        new Profile(
            "server",
            "P1D",
            List.of(),
            List.of(),
            List.of(),
            "P1D",
            Optional.of("TLS"),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());

    issuer.issue(
        new Issuer.Order(
            enrolled.number(), "test", request, Optional.empty(), false, Optional.of(profile)));

    assertThat(ejbca.forms.get(0).path("certificate_profile_name").asString()).isEqualTo("TLS");
    assertThat(ejbca.forms.get(0).path("end_entity_profile_name").asString()).isEqualTo("c");
  }

  @Test
  void aReceiptForAKeyWithoutProofIsRefusedAndRevoked() {
    ASN1ObjectIdentifier receipt = new ASN1ObjectIdentifier(Receipt.OID);
    ejbca.extensions = List.of(new Extension(receipt, false, new byte[] {5, 0}));
    Issuer.Order unproven =
        new Issuer.Order(
            enrolled.number(), "test", request, Optional.empty(), false, Optional.empty());

    assertThat(issuer.issue(unproven))
        .isInstanceOf(Issuer.Refused.class)
        .asString()
        .contains("it has a Receipt", "It has been revoked.");
  }

  private static Fault bare(int status) {
    return (exchange, body) -> exchange.sendResponseHeaders(status, -1);
  }

  private static Issuer.Order order(boolean again) {
    return new Issuer.Order(enrolled.number(), "test", request, Bytes.EMPTY, again);
  }
}
