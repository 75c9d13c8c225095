package org.kegver.ca.ejbca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.ca.ejbca.Fakes.OTHER_VERIFIED;
import static org.kegver.ca.ejbca.Fakes.PLAIN;
import static org.kegver.ca.ejbca.Fakes.VERIFIED;
import static org.kegver.ca.ejbca.Fakes.WEAK;
import static org.kegver.ca.ejbca.Fakes.records;
import static org.kegver.ca.ejbca.Fakes.user;

import java.io.IOException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.cesecore.certificates.certificate.certextensions.CertificateExtensionException;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.HybridRequests;
import org.kegver.HybridRequests.Place;
import org.kegver.KeyType;
import org.kegver.Receipt;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.ca.Gate;
import org.kegver.ca.ejbca.Fakes.BareKey;
import org.kegver.ca.ejbca.Fakes.PKCS10RequestMessage;
import org.kegver.ca.ejbca.Fakes.Sent;
import org.kegver.sibling.base.FormatException;

/** The two hooks together, called in the orders in which EJBCA calls them. */
class HookDecisionsTest {
  private static final String NO_REQUEST = "No PKCS#10 request reached KEGVER";

  private final AtomicLong nanos = new AtomicLong();

  @TempDir private Path folder;
  private HookDecisions enrollments;

  @BeforeEach
  void configure() throws IOException {
    // Each decision is an hour after the last, so that a second one would give another Receipt.
    AtomicLong hours = new AtomicLong();
    InstantSource ticking = () -> hoursOn(hours.getAndIncrement());
    Clock clock = ticking.withZone(ZoneOffset.UTC);
    enrollments =
        new HookDecisions(
            Gate.of(Fakes.configure(folder)).withClock(clock), new ThreadDecisions(nanos::get));
  }

  @Test
  void theProcessorsReceiptReachesTheExtensionFromEachKindOfMessage() throws Exception {
    for (BareKey message :
        List.of(
            new PKCS10RequestMessage("web", VERIFIED),
            new Fakes.P10cr("web", VERIFIED),
            new Fakes.WithGetter("web", VERIFIED))) {
      enrollments.process(message, "enforce");

      assertIsFor(VERIFIED, receipt("enforce", user("web"), VERIFIED.key()));
    }
    assertThat(records(folder)).hasSize(3);
  }

  @Test
  void aStoredRequestNeedsNoProcessor() throws Exception {
    assertIsFor(VERIFIED, receipt("enforce", user("web", VERIFIED.der()), VERIFIED.key()));
  }

  @Test
  void theProcessorRefusesPlainForgedAndWeakRequests() {
    Sent forged = new Sent(Fakes.der(Vectors.file("ec-other-key.csr")), null);

    assertRefused(() -> process("enforce", "web", PLAIN), "no-transcript");
    assertRefused(() -> process("if-present", "web", forged), "bad-proof");
    assertRefused(() -> process("if-present", "web", WEAK), "weak-key");
  }

  @Test
  void theLaxerModesIssueWithoutAReceipt() throws Exception {
    process("if-present", "web", PLAIN);
    assertThat(receipt("if-present", user("web"), PLAIN.key())).isEmpty();
    process("audit", "web", WEAK);
    assertThat(receipt("audit", user("web"), WEAK.key())).isEmpty();

    assertThat(records(folder)).hasSize(2);
  }

  @Test
  void aKeyWithoutARequestIsCheckedAsAPlainOne() throws Exception {
    assertRefused(
        () -> enrollments.process(new BareKey("web", PLAIN.key()), "enforce"), NO_REQUEST);
    assertRefused(() -> enrollments.process(new BareKey("web", null), "enforce"), "public key");
    assertRefusedWrapped(() -> receipt("enforce", user("web"), VERIFIED.key()), NO_REQUEST);
    assertRefusedWrapped(() -> receipt("if-present", user("web"), WEAK.key()), "weak-key");
    assertThat(receipt("if-present", user("web"), PLAIN.key())).isEmpty();
  }

  @Test
  void aStaleStoredRequestWhoseKeyReplacesTheSentOneIsRefused() throws Exception {
    process("enforce", "web", VERIFIED);

    assertRefused(
        () -> receipt("enforce", user("web", OTHER_VERIFIED.der()), OTHER_VERIFIED.key()),
        "key-mismatch");
  }

  @Test
  void aStoredRequestVouchesForNoOtherKey() {
    assertRefusedWrapped(
        () -> receipt("if-present", user("web", VERIFIED.der()), PLAIN.key()), "key-mismatch");
  }

  @Test
  void aVerifiedRequestVouchesForNoOtherKey() throws Exception {
    process("enforce", "web", VERIFIED);
    assertRefused(() -> receipt("enforce", user("web"), PLAIN.key()), "key-mismatch");

    process("audit", "web", VERIFIED);
    assertThat(receipt("audit", user("web"), PLAIN.key())).isEmpty();
  }

  @Test
  void aRefusalAfterTheProcessorIsNotWrappedSinceCmpWouldNotAnswer() throws Exception {
    enrollments.process(new BareKey("web", PLAIN.key()), "if-present");

    assertRefused(() -> receipt("if-present", user("web", WEAK.der()), WEAK.key()), "weak-key");
  }

  @Test
  void fiveCallsAfterTheProcessorGiveTheSameBytesAndOneRecord() throws Exception {
    process("enforce", "web", VERIFIED);

    assertFiveCallsAgree(user("web"));
  }

  @Test
  void fiveCallsOnAStoredRequestGiveTheSameBytesAndOneRecord() throws Exception {
    assertFiveCallsAgree(user("web", VERIFIED.der()));
  }

  @Test
  void aUsernameThatEjbcaMakesUpAfterTheProcessorIsFollowed() throws Exception {
    PKCS10RequestMessage message = new PKCS10RequestMessage(null, VERIFIED);
    enrollments.process(message, "enforce");
    message.username = "generated";

    assertIsFor(VERIFIED, receipt("enforce", user("generated"), VERIFIED.key()));
  }

  @Test
  void aFinishedEnrollmentLeavesNothingForTheNextOnItsThread() throws Exception {
    process("enforce", "web", VERIFIED);
    receipt("enforce", user("web"), VERIFIED.key());

    assertRefusedWrapped(() -> receipt("enforce", user("web"), VERIFIED.key()), NO_REQUEST);
  }

  @Test
  void twoEnrollmentsOfOneStoredRequestGetARecordEach() throws Exception {
    receipt("enforce", user("web", VERIFIED.der()), VERIFIED.key());
    receipt("enforce", user("web", VERIFIED.der()), VERIFIED.key());

    assertThat(records(folder)).hasSize(2);
  }

  @Test
  void anAbandonedNoteServesNoOtherUser() throws Exception {
    process("enforce", "web", VERIFIED);

    assertRefusedWrapped(() -> receipt("enforce", user("mail"), VERIFIED.key()), NO_REQUEST);
  }

  @Test
  void anAbandonedNoteHindersNoOtherUser() throws Exception {
    process("enforce", "web", OTHER_VERIFIED);

    assertIsFor(VERIFIED, receipt("enforce", user("mail", VERIFIED.der()), VERIFIED.key()));
  }

  @Test
  void aNoteFromALaxerProfileOpensNoStricterOne() throws Exception {
    process("audit", "web", PLAIN);

    assertRefused(() -> receipt("enforce", user("web"), PLAIN.key()), "no-transcript");
  }

  @Test
  void aRefusalByTheProcessorWipesTheEarlierNote() throws Exception {
    process("enforce", "web", VERIFIED);
    assertRefused(() -> process("enforce", "web", PLAIN), "no-transcript");

    assertRefusedWrapped(() -> receipt("enforce", user("web"), VERIFIED.key()), NO_REQUEST);
  }

  @Test
  void anExpiredNoteServesNobody() throws Exception {
    process("enforce", "web", VERIFIED);
    nanos.addAndGet(ThreadDecisions.LIFETIME.toNanos() + 1);

    assertRefusedWrapped(() -> receipt("enforce", user("web"), VERIFIED.key()), NO_REQUEST);
  }

  @Test
  void aProfileWhoseNameIsUnknownIsEnforcedWhateverTheDefault() throws Exception {
    assertRefused(() -> process(null, "web", PLAIN), "no-transcript");

    process("audit", "web", PLAIN);
    assertRefused(() -> receipt(null, user("web"), PLAIN.key()), "no-transcript");
    process("audit", "web", VERIFIED);
    assertIsFor(VERIFIED, receipt(null, user("web"), VERIFIED.key()));
  }

  @Test
  void aProfileThatIsNotListedGetsTheDefaultMode() throws Exception {
    process("renamed", "web", PLAIN);

    assertThat(receipt("renamed", user("web"), PLAIN.key())).isEmpty();
    assertThat(records(folder)).singleElement().asString().contains("renamed", "audit");
  }

  @Test
  void concurrentEnrollmentsOfOneUserEachGetTheirOwnAnswer() throws Exception {
    int threads = 9;
    CyclicBarrier allProcessed = new CyclicBarrier(threads);
    List<Sent> kinds = List.of(VERIFIED, OTHER_VERIFIED, PLAIN);
    List<Callable<Optional<Receipt>>> jobs = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      Sent sent = kinds.get(i % 3);
      jobs.add(
          () -> {
            process("if-present", "web", sent);
            allProcessed.await(2, TimeUnit.MINUTES);
            return receipt("if-present", user("web"), sent.key());
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<Optional<Receipt>>> answers = pool.invokeAll(jobs);
      for (int i = 0; i < threads; i += 3) {
        assertIsFor(VERIFIED, answers.get(i).get());
        assertIsFor(OTHER_VERIFIED, answers.get(i + 1).get());
        assertThat(answers.get(i + 2).get()).isEmpty();
      }
    } finally {
      pool.shutdownNow();
    }
    assertThat(records(folder)).hasSize(threads);
  }

  @ParameterizedTest
  @EnumSource
  void anAlternativeKeyIsRefusedWhetherItIsSentOrStored(Place place) throws Exception {
    Sent hybrid = hybrid(place);
    assertThat(TestCa.verifier().verify(hybrid.der()).isOk()).isTrue();

    assertRefused(() -> process("enforce", "web", hybrid), "alternative key");
    assertRefusedWrapped(
        () -> receipt("enforce", user("web", hybrid.der()), hybrid.key()), "alternative key");
    process("enforce", "web", VERIFIED);
    assertRefused(
        () -> receipt("enforce", user("web", hybrid.der()), VERIFIED.key()), "alternative key");
    process("audit", "web", hybrid);
    assertRefused(
        () -> receipt("enforce", user("web", VERIFIED.der()), hybrid.key()), "alternative key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"if-present", "audit"})
  void theLaxerModesGiveAHybridRequestNoReceipt(String profile) throws Exception {
    Sent hybrid = hybrid(Place.ATTRIBUTE);

    process(profile, "web", hybrid);

    assertThat(receipt(profile, user("web"), hybrid.key())).isEmpty();
    assertThat(records(folder)).singleElement().asString().contains("\"receipt\":false");
  }

  private static Sent hybrid(Place place) throws FormatException {
    return new Sent(HybridRequests.of(TestCa.offline(KeyType.EC_P256), place), VERIFIED.key());
  }

  private void assertFiveCallsAgree(EndEntityInformation user) throws Exception {
    byte[] first = receipt("enforce", user, VERIFIED.key()).orElseThrow().encoded();
    for (int call = 2; call <= 5; call++) {
      assertThat(receipt("enforce", user, VERIFIED.key()).orElseThrow().encoded()).isEqualTo(first);
    }
    assertThat(records(folder)).hasSize(1);
  }

  private void process(String profile, String username, Sent sent)
      throws CertificateExtensionException {
    enrollments.process(new PKCS10RequestMessage(username, sent), profile);
  }

  private Optional<Receipt> receipt(String profile, EndEntityInformation user, PublicKey key)
      throws CertificateExtensionException {
    return enrollments.receipt(Optional.ofNullable(profile), user, key, false);
  }

  private static Instant hoursOn(long hours) {
    return Vectors.TIME.plusSeconds(3600 * hours);
  }

  private static void assertIsFor(Sent sent, Optional<Receipt> receipt) {
    String certificate = TestCa.certificatePem(sent.key(), receipt.orElseThrow().encoded());

    assertThat(TestCa.auditor().at(hoursOn(24)).audit(sent.der(), certificate.getBytes()).isOk())
        .isTrue();
  }

  private static void assertRefused(ThrowingCallable call, String why) {
    assertThatThrownBy(call)
        .isExactlyInstanceOf(CertificateExtensionException.class)
        .hasMessageContaining(why);
  }

  /** REST unwraps only a plain RuntimeException whose message is its cause's. */
  private static void assertRefusedWrapped(ThrowingCallable call, String why) {
    assertThatThrownBy(call)
        .isExactlyInstanceOf(RuntimeException.class)
        .hasMessageContaining(why)
        .hasCauseExactlyInstanceOf(CertificateExtensionException.class)
        .satisfies(thrown -> assertThat(thrown.getCause()).hasMessage(thrown.getMessage()));
  }
}
