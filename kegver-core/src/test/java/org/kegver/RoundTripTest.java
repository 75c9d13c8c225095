package org.kegver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.explicit;

import java.math.BigInteger;
import java.security.PublicKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.kegver.internal.proof.Seed;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;
import org.kegver.sibling.proof.FramedHash;

@Tag("slow")
class RoundTripTest {
  @ParameterizedTest
  @EnumSource
  void offlineKeyVerifiesAndIsNotCalledUnpredictable(KeyType type) throws Exception {
    Report report = verify(TestCa.offline(type), type);

    assertThat(report.mode()).contains(Report.Mode.OFFLINE);
    assertThat(report.attempt()).isEmpty();
    assertThat(report.notProved())
        .anyMatch(text -> text.startsWith("That the key is unpredictable"));
    assertThat(report.proved()).noneMatch(text -> text.contains("backdoored"));
  }

  @ParameterizedTest
  @EnumSource
  void onlineKeyVerifies(KeyType type) throws Exception {
    Report report = verify(TestCa.online(type, Vectors.TIME, 1), type);

    assertThat(report.mode()).contains(Report.Mode.ONLINE);
    assertThat(report.attempt()).contains(1);
    assertThat(report.proved()).anyMatch(text -> text.contains("backdoored"));
  }

  @ParameterizedTest
  @CsvSource({"RSA_2048, 21500", "RSA_3072, 30500", "RSA_4096, 39500"})
  void requestIsSmallWithTheDefaultGroupEvenWithATicket(KeyType type, int limit) {
    Prover.Result result =
        Prover.of(Vectors.parameters())
            .withKeyType(type)
            .withSubject(TestCa.SUBJECT)
            .withNames(TestCa.NAME)
            .withClock(Vectors.CLOCK)
            .withRandom(Seeded.random("size"))
            .proveOffline();
    int ticket = explicit(0, Edits.der(TestCa.sample("ticket.pem"))).length();

    assertThat(Vectors.parameters().groupBits()).isEqualTo(3072);
    assertThat(result.request().length + ticket).isLessThanOrEqualTo(limit);
  }

  /** Section 7.1 again, with the JDK's arithmetic and no sieve. */
  @Test
  void primesAreTheLeastOfTheirWindows() throws Exception {
    Bytes state = Edits.der(TestCa.sample("state.pem"));
    Ticket ticket = Ticket.read(TestCa.sample("ticket.pem"));
    BigInteger W = BigInteger.valueOf(20_254);
    BigInteger X = TWO.pow(2043).sqrt().add(ONE);
    BigInteger L = TWO.pow(1022).subtract(X).subtract(W);
    Bytes seed = Seed.seed(Bytes.fromHex(ticket.binding()), ticket.body());
    List<BigInteger> u = FramedHash.label("start").add(seed).draw(2, L);

    BigInteger n = ONE;
    for (int i = 0; i < 2; i++) {
      BigInteger start = Edits.integerAt(state, "2.0." + i).add(u.get(i)).mod(L);
      BigInteger p = X.add(start).shiftLeft(2).add(BigInteger.valueOf(3));
      while (!p.isProbablePrime(64) || p.mod(BigInteger.valueOf(65537)).equals(ONE)) {
        p = p.add(BigInteger.valueOf(4));
      }
      n = n.multiply(p);
    }

    assertThat(Request.read(TestCa.sample("request.csr")).key())
        .isEqualTo(new SubjectKey.Rsa(n, BigInteger.valueOf(65537), true));
  }

  @ParameterizedTest
  @CsvSource({"RSA_2048, 1024", "RSA_3072, 1536", "RSA_4096, 2048"})
  void primesHaveTheStatedForm(KeyType type, int k) {
    RSAPrivateCrtKey key = (RSAPrivateCrtKey) TestCa.offline(type).keyPair().getPrivate();

    assertThat(key.getModulus().bitLength()).isEqualTo(2 * k);
    for (BigInteger p : List.of(key.getPrimeP(), key.getPrimeQ())) {
      assertThat(p.isProbablePrime(64)).isTrue();
      assertThat(p.intValue() & 3).isEqualTo(3);
      assertThat(p.pow(2)).isStrictlyBetween(TWO.pow(2 * k - 1), TWO.pow(2 * k));
      assertThat(key.getPrivateExponent().multiply(key.getPublicExponent()).mod(p.subtract(ONE)))
          .isEqualTo(ONE);
    }
  }

  @Test
  void namesAreCriticalExactlyIfTheSubjectIsEmpty() throws Exception {
    for (String subject : List.of("", TestCa.SUBJECT)) {
      byte[] der = TestCa.prover(KeyType.EC_P256).withSubject(subject).proveOffline().request();

      assertThat(
              new PKCS10CertificationRequest(der)
                  .getRequestedExtensions()
                  .getCriticalExtensionOIDs())
          .hasSize(subject.isEmpty() ? 1 : 0);
    }
  }

  @Test
  void oneVerifierServesManyThreadsAndSeveralParameterSets() throws Exception {
    Verifier verifier = Verifier.of(Vectors.parameters(), TestCa.parameters()).at(Vectors.TIME);
    Map<byte[], Verdict> expected =
        Map.of(
            Forger.RSA.request().toArray(), Verdict.OK,
            Forger.EC_ONLINE.request().toArray(), Verdict.OK,
            Vectors.file("ec-p384.csr"), Verdict.OK,
            Vectors.file("ec-other-key.csr"), Verdict.BAD_PROOF,
            Vectors.file("group-2048.csr"), Verdict.UNKNOWN_PARAMETERS);
    Runnable all =
        () -> expected.forEach((file, verdict) -> assertVerdict(verifier.verify(file), verdict));

    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<Object> done :
          threads.invokeAll(Collections.nCopies(16, Executors.callable(all)))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static Report verify(Prover.Result result, KeyType type) throws Exception {
    Report report = TestCa.verifier().verify(result.requestPem().getBytes(UTF_8));
    PKCS10CertificationRequest parsed = new PKCS10CertificationRequest(result.request());
    PublicKey key = result.keyPair().getPublic();

    assertVerdict(report, Verdict.OK);
    assertThat(report.keyType()).contains(type);
    assertThat(report.subject()).contains(TestCa.SUBJECT);
    assertThat(report.names()).containsExactly("DNS:" + TestCa.NAME);
    assertThat(report.keyHash()).contains(Bytes.of(key.getEncoded()).sha256().hex());
    assertThat(parsed.toASN1Structure().getEncoded("DER")).isEqualTo(result.request());
    assertThat(parsed.isSignatureValid(new JcaContentVerifierProviderBuilder().build(key)))
        .isTrue();
    assertVerdict(
        TestCa.verifier().verify(TestCa.plainRequest(result.keyPair())), Verdict.NO_TRANSCRIPT);
    return report;
  }
}
