package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.setOf;

import java.security.KeyPair;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Extensions;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SigningKey;

class PlainRequestsTest {
  private static final Prover.Result MADE = TestCa.online(KeyType.of("ec-p256"));
  private static final Request FULL = Request.tryRead(MADE.request()).orElseThrow();
  private static final Bytes SUBJECT = FULL.subject().encoded();
  private static final SigningKey KEY = Forger.keyOf(MADE.keyPair());
  private static final KeyPair OTHER = Seeded.keyPair("EC", 256, "another");
  private static final Bytes NAMES =
      new Extensions.Extension(Oids.SUBJECT_ALT_NAME, false, FULL.names()).encode();

  @ParameterizedTest
  @ValueSource(strings = {"ec-p256", "rsa-2048"})
  void travelsBehindTheFullRequestWhichVerifiesAsBefore(String type) throws Exception {
    Prover.Result made = TestCa.offline(KeyType.of(type));
    Bytes plain = PlainRequests.of(Request.read(made.request()), made.keyPair().getPrivate());
    byte[] file = (made.requestPem() + PlainRequests.attachment(plain)).getBytes(UTF_8);

    assertThat(PlainRequests.attachedTo(file).map(Request::encoded)).contains(plain);
    assertThat(plain.length()).isLessThan(800);
    assertThat(TestCa.verifier().verify(file).verdict()).isEqualTo(Verdict.OK);
    assertThat(Request.read(file).encoded()).isEqualTo(Bytes.of(made.request()));
    assertThat(PlainRequests.attachedTo(made.request())).isEmpty();
  }

  @Test
  void isMadeOnlyWithTheRequestsKey() {
    assertThatThrownBy(() -> PlainRequests.of(FULL, OTHER.getPrivate()))
        .hasMessageContaining("not that of the request");
  }

  @Test
  void refusesAnotherKeySubjectOrNames() throws Exception {
    Bytes subject = DistinguishedName.parse("CN=other").encoded();
    Bytes names = AltName.encode(List.of(AltName.parse("other.example.org")));
    Bytes otherKey = Forger.keyOf(OTHER).publicKeyInfo();

    assertRefused(
        KEY.sign(Request.contents(otherKey, SUBJECT, FULL.names(), Optional.empty())),
        "another key");
    assertRefused(Request.write(KEY, subject, FULL.names(), Optional.empty()), "another subject");
    assertRefused(Request.write(KEY, SUBJECT, names, Optional.empty()), "other SANs");
    assertRefused(Request.write(KEY, SUBJECT, Bytes.EMPTY, Optional.empty()), "other SANs");
  }

  @Test
  void refusesAnotherKeysSignature() {
    Bytes contents = Request.contents(KEY.publicKeyInfo(), SUBJECT, FULL.names(), Optional.empty());

    assertRefused(Forger.keyOf(OTHER).sign(contents), "signature does not hold");
  }

  @Test
  void refusesAnythingMore() {
    Bytes ca =
        new Extensions.Extension(Oids.BASIC_CONSTRAINTS, true, Bytes.fromHex("30030101ff"))
            .encode();

    assertRefused(FULL.encoded(), "an attribute");
    assertRefused(asking(Oids.MICROSOFT_EXTENSION_REQUEST, NAMES), "an attribute");
    assertRefused(asking(Oids.EXTENSION_REQUEST, NAMES, ca), "an extension");
  }

  @Test
  void refusesTwoOrABrokenOne() throws Exception {
    String one = PlainRequests.attachment(PlainRequests.of(FULL, MADE.keyPair().getPrivate()));

    assertRefused(one + one, "more than one");
    assertRefused(one.substring(0, 100), "cut short");
  }

  private static Bytes asking(String type, Bytes... extensions) {
    Bytes attribute = sequence(oid(type), setOf(Tag.SET, List.of(sequence(extensions))));
    return KEY.sign(
        sequence(
            integer(0),
            SUBJECT,
            KEY.publicKeyInfo(),
            setOf(Tag.constructed(0), List.of(attribute))));
  }

  private static void assertRefused(Bytes plain, String cause) {
    assertRefused(PlainRequests.attachment(plain), cause);
  }

  private static void assertRefused(String attached, String cause) {
    assertThatThrownBy(
            () -> PlainRequests.attachedTo((MADE.requestPem() + attached).getBytes(UTF_8)))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(cause);
  }
}
