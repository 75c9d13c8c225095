package org.kegver.ca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.security.KeyPair;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.kegver.Edits;
import org.kegver.HybridRequests;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.SigningKey;

class GateModesTest extends GateFixture {
  private static final KeyPair WEAK = Seeded.keyPair("RSA", 1024, "weak");
  private static final KeyPair LEAKED = Seeded.keyPair("EC", 256, "leaked");
  private static final Prover.Result LEAKED_VERIFIED =
      TestCa.online(KeyType.EC_P384, Vectors.TIME, 1);

  @ParameterizedTest
  @EnumSource
  void aHybridRequestEarnsNoReceipt(HybridRequests.Place place) throws Exception {
    byte[] hybrid = HybridRequests.of(GOOD, place);

    Decision refused = gate.decide("enforce", hybrid);

    assertThat(refused.isAllowed()).isFalse();
    assertThat(refused.reason()).contains("alternative key");
    assertThat(gate.decide("audit", hybrid).receipt()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "ok, allowed, allowed",
    "ok for its key, allowed, allowed",
    "plain, not-verified, allowed",
    "plain for its key, not-verified, allowed",
    "forged, not-verified, not-verified",
    "bad signature, not-verified, not-verified",
    "plain with a bad signature, not-verified, not-verified",
    "malformed, not-verified, not-verified",
    "malformed for a key, not-verified, not-verified",
    "empty, not-verified, not-verified",
    "weak, not-verified, weak-key",
    "blocked, blocked-key, blocked-key",
    "blocked though verified, blocked-key, blocked-key",
    "ok for another key, key-mismatch, key-mismatch",
    "plain for another key, key-mismatch, key-mismatch",
    "bare key, not-verified, allowed",
    "bare weak key, not-verified, weak-key",
    "bare blocked key, blocked-key, blocked-key"
  })
  void eachMode(String enrollment, String enforce, String ifPresent) throws IOException {
    write("leaked.txt", hash(LEAKED) + "\n" + hash(LEAKED_VERIFIED.keyPair()));
    configure("blocklist = leaked.txt");

    List<Decision> decisions =
        Stream.of("enforce", "if-present", "audit").map(mode -> decide(mode, enrollment)).toList();

    assertThat(decisions).map(Decision::code).containsExactly(enforce, ifPresent, "allowed");
    assertThat(decisions)
        .allSatisfy(
            decision -> {
              assertThat(decision.isAllowed()).isEqualTo(decision.code().equals("allowed"));
              assertThat(decision.receipt().isPresent()).isEqualTo(enforce.equals("allowed"));
            });
    assertThat(log()).isEqualTo(decisions.stream().map(Decision::auditRecord).toList());
    String audited = decisions.get(2).reason();
    if (!ifPresent.equals("allowed")) {
      assertThat(audited).contains("audit mode", ifPresent, decisions.get(1).reason());
    } else if (!enforce.equals("allowed")) {
      assertThat(audited).contains("enforce mode would refuse it as " + enforce);
    }
  }

  @Test
  void everyVectorGetsItsVerdictAndOnlyAGoodOneAReceipt() throws IOException {
    for (Vectors.Case vector : Vectors.cases()) {
      Files.write(folder.resolve("params.pem"), Vectors.file(vector.parameters()));
      configure("require-ticket = " + vector.requireTicket());

      Decision decision = gate.decide("enforce", Vectors.file(vector.request()));

      String verdict = parse(decision.auditRecord()).get("verdict").asText();
      assertThat(verdict).as(vector.what()).isEqualTo(vector.verdict());
      assertThat(decision.isAllowed()).as(vector.what()).isEqualTo(verdict.equals("ok"));
      assertThat(decision.receipt().isPresent()).isEqualTo(decision.isAllowed());
    }
  }

  @Test
  void theSenderCanTellWhy() {
    assertThat(decide("enforce", "plain").toString())
        .startsWith("not-verified, no-transcript: ")
        .contains("kegver request");
    assertThat(decide("if-present", "forged").toString()).startsWith("not-verified, bad-proof: ");
    assertThat(decide("if-present", "weak").reason()).contains("1024 bits", "6.1.5", "new key");
    assertThat(decide("enforce", "bare key").reason()).contains("No PKCS#10 request");
  }

  @Test
  void anUnlistedProfileGetsTheDefaultButAnUnknownOneIsEnforced() throws IOException {
    assertThat(gate.decide("other", PLAIN).isAllowed()).isFalse();
    configure("mode = audit");

    assertThat(gate.decide("other", PLAIN).isAllowed()).isTrue();
    assertThat(gate.decide(null, PLAIN).isAllowed()).isFalse();
  }

  @Test
  void aDecisionIsForOneKey() {
    assertThat(decide("enforce", "ok").isFor(GOOD.keyPair().getPublic())).isTrue();
    assertThat(decide("enforce", "ok").isFor(PLAIN_KEY.getPublic())).isFalse();
    assertThat(decide("audit", "malformed").isFor(PLAIN_KEY.getPublic())).isFalse();
  }

  private Decision decide(String profile, String enrollment) {
    return switch (enrollment) {
      case "ok" -> gate.decide(profile, GOOD.requestPem().getBytes(UTF_8));
      case "ok for its key" -> gate.decide(profile, GOOD.request(), GOOD.keyPair().getPublic());
      case "plain" -> gate.decide(profile, PLAIN);
      case "plain for its key" -> gate.decide(profile, PLAIN, PLAIN_KEY.getPublic());
      case "forged" -> gate.decide(profile, forged());
      case "bad signature" -> gate.decide(profile, flipped(GOOD.request()));
      case "plain with a bad signature" -> gate.decide(profile, flipped(PLAIN));
      case "malformed" -> gate.decide(profile, Arrays.copyOf(PLAIN, 100));
      case "malformed for a key" -> gate.decide(profile, new byte[9], PLAIN_KEY.getPublic());
      case "empty" -> gate.decide(profile, new byte[0]);
      case "weak" -> gate.decide(profile, TestCa.plainRequest(WEAK));
      case "blocked" -> gate.decide(profile, TestCa.plainRequest(LEAKED));
      case "blocked though verified" -> gate.decide(profile, LEAKED_VERIFIED.request());
      case "ok for another key" -> gate.decide(profile, GOOD.request(), PLAIN_KEY.getPublic());
      case "plain for another key" -> gate.decide(profile, PLAIN, GOOD.keyPair().getPublic());
      case "bare key" -> gate.decideWithoutRequest(profile, PLAIN_KEY.getPublic());
      case "bare weak key" -> gate.decideWithoutRequest(profile, WEAK.getPublic());
      case "bare blocked key" -> gate.decideWithoutRequest(profile, LEAKED.getPublic());
      default -> throw new IllegalArgumentException(enrollment);
    };
  }

  private static byte[] flipped(byte[] request) {
    return Edits.flipLastBit(Bytes.of(request)).toArray();
  }

  /** A good transcript in a well-signed request for a key that was picked by hand. */
  private static byte[] forged() {
    SigningKey key = new SigningKey(new SecretKey.Ec(Curve.P256, BigInteger.TEN));
    Bytes info = Edits.at(Bytes.of(GOOD.request()), "0");
    return key.sign(Edits.replace(info, "2", key.publicKeyInfo())).toArray();
  }
}
