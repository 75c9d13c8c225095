package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.web.JointSetups.Result;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.Backups;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.params.JointParameters;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.security.Role;
import org.slf4j.LoggerFactory;

/** A service that is given the result of a joint setup, on a moved clock. */
class JointParametersTest {
  private static final String CURRENT = "/api/v1/parameters/current";
  private static final String PAGE = "/admin/parameters";
  private static final String DUE = "kegver_parameters_ceremony_due_timestamp_seconds";
  private static final String SELF_MADE = TestCa.parameters().fingerprint();

  private final Result first = JointSetups.valid(0, 120);
  private final Result second = JointSetups.valid(100, 120);
  private final Logger logger = (Logger) LoggerFactory.getLogger(JointParameters.class);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @AfterEach
  void stopListening() {
    logger.detachAppender(log);
  }

  @Test
  void eachWrongPartIsNamedAndNothingIsInstalled() throws Exception {
    Parameters set = first.parameters();
    String key = first.ticketKey();
    String statements = first.ofCa() + first.ofWitness();
    String stranger = JointSetups.statement(set, SetupStatement.Role.WITNESS, "Another");
    String forged = withLastBitChanged(first.ofWitness(), FileKind.SETUP_STATEMENT);
    Parameters falseProof =
        Parameters.read(withLastBitChanged(set.pem(), FileKind.PARAMETERS).getBytes(UTF_8));

    assertRefused("", "the file is empty");
    assertRefused(key + statements, "params.pem is missing");
    assertRefused(set.pem() + statements, "ticket-key.pem is missing");
    assertRefused(set.pem() + key + first.ofWitness(), "ca-statement.pem is missing");
    assertRefused(set.pem() + key + first.ofCa() + first.ofCa(), "witness-statement.pem is miss");
    assertRefused(set.pem() + key.replaceAll("(?s).", "$0\0") + statements, "files in UTF-16");
    assertRefused(first.all() + second.ticketKey(), "2 of the files could be ticket-key.pem");
    assertRefused(set.pem() + second.ticketKey() + statements, "not the ticket key of these");
    assertRefused(set.pem() + key + second.ofCa() + first.ofWitness(), "CA's statement is for");
    assertRefused(set.pem() + key + first.ofCa() + second.ofWitness(), "witness's statement is");
    assertRefused(set.pem() + key + first.ofCa() + stranger, "name different parties");
    assertRefused(set.pem() + key + first.ofCa() + forged, "its signature does not hold");
    assertRefused(Result.of(falseProof, key).all(), "setup proof is false");
    assertRefused(JointSetups.valid(-10, 5).all(), "the parameters expired at");
    assertThat(TestService.shared().bean(ParameterSets.class).succession().isJointOnly()).isFalse();
    assertThat(metric(TestService.shared(), DUE)).isNaN();
    TestService.shared().nobody().get(CURRENT + "/statements").assertProblem(404, "not-found");
  }

  @Test
  void jointSetsFollowEachOtherAndThenEnrollmentStops() throws Exception {
    try (TestService service = TestService.start()) {
      log.start();
      logger.addAppender(log);
      TestService.Code code = service.newCode();
      Prover pinned = service.prover(code.name());
      assertThat(first.installIn(service).assertStatus(201).field("current")).isEqualTo("true");
      assertThat(first.installIn(service).assertStatus(200).field("added")).isEqualTo("false");
      assertThat(Calls.rows(service, "parameters", first.fingerprint())).hasSize(1);
      assertEnrollsUnder(service, first.fingerprint());
      Calls.ticket(service.as(code), pinned).assertStatus(201);
      assertThat(service.nobody().get(CURRENT + "/statements").text())
          .isEqualTo(first.ofCa() + first.ofWitness());
      assertThat(page(service, PAGE))
          .contains("Auditor \\&lt;b\\&gt;", "after 2 runs", "cannot know who holds")
          .contains(JointSetups.party(JointSetups.WITNESS).encoded().sha256().hex())
          .contains("The next joint setup is due from")
          .doesNotContain("Make new parameters");
      Path copies = service.bean(DataFolder.class).file("parameters");
      assertThat(copies.resolve(SELF_MADE + ".pem")).hasContent(TestCa.parameters().pem());
      assertThat(copies.resolve(first.fingerprint() + ".pem")).hasContent(first.parameters().pem());
      assertThat(copies.resolve(first.fingerprint() + "-statements.pem"))
          .hasContent(first.ofCa() + first.ofWitness());
      assertMakesNothingAlone(service);

      Instant end = first.parameters().notAfter();
      assertThat(metric(service, DUE)).isEqualTo(end.minus(Duration.ofDays(60)).getEpochSecond());
      moveTo(service, end.minus(Duration.ofDays(61)));
      assertThat(page(service, "/")).doesNotContain("joint setup", "should rotate");
      assertThat(lastLogLine()).doesNotContain("run the next joint setup");
      moveTo(service, end.minus(Duration.ofDays(59)));
      assertThat(page(service, "/")).contains("The next joint setup is due");
      assertThat(lastLogLine()).contains("WARN", "enrollment stops at " + end);
      moveTo(service, end.minus(Duration.ofDays(9)));
      assertThat(page(service, "/")).contains("Enrollment stops in 8 days");
      assertThat(lastLogLine()).contains("ERROR", "enrollment stops at " + end);
      assertMakesNothingAlone(service);

      Instant takeover = end.minus(ParameterSets.HANDOVER);
      assertThat(second.installIn(service).field("currentFrom")).isEqualTo(takeover.toString());
      assertThat(page(service, "/")).contains("take over at").doesNotContain("Enrollment stops");
      assertThat(metric(service, "kegver_parameters_next_timestamp_seconds"))
          .isEqualTo(takeover.getEpochSecond());
      moveTo(service, takeover.minusSeconds(60));
      assertThat(current(service)).isEqualTo(first.fingerprint());
      moveTo(service, takeover);
      assertEnrollsUnder(service, second.fingerprint());

      moveTo(service, second.parameters().notAfter().plusSeconds(1));
      assertThat(TestCa.parameters().notAfter()).isAfter(service.clock().instant());
      assertMakesNothingAlone(service);
      assertStopped(service);
      assertThat(metric(service, DUE)).isLessThan(service.clock().instant().getEpochSecond());
      assertThat(lastLogLine()).contains("enrollment has stopped");
      assertThat(Ledgers.export(service)).doesNotContain(first.ticketKey().lines().toList().get(1));
      Ledgers.assertSound(service);
    }
  }

  @Test
  void aSelfMadeNextSetNeverTakesOverFromAJointOne() {
    try (TestService service = TestService.start()) {
      Instant end = TestCa.parameters().notAfter();
      moveTo(service, end.minus(Duration.ofDays(100)));
      service.bean(ParameterRotation.class).rotateIfDue(new KnownPrimes());
      Parameters next = service.bean(ParameterSets.class).all().get(0).parameters();
      int lastDay = (int) Duration.between(Instant.now(), end).toDays();
      Result joint = JointSetups.valid(lastDay - 50, 80);

      Instant from = Instant.parse(joint.installIn(service).field("currentFrom"));
      assertThat(from).isEqualTo(joint.parameters().notBefore().plusSeconds(300));
      moveTo(service, from.minusSeconds(60));
      assertThat(current(service)).isEqualTo(SELF_MADE);
      moveTo(service, next.notBefore().plus(Duration.ofDays(20)));
      assertThat(current(service)).isEqualTo(joint.fingerprint());
      assertThat(page(service, PAGE)).contains("Withdrawn");
      TestService.Code code = service.newCode();
      Prover pinned =
          Prover.of(next)
              .withNames(code.name())
              .withKeyType(KeyType.of("ec-p256"))
              .withClock(service.clock());
      Calls.ticket(service.as(code), pinned).assertProblem(422, "parameters-not-current");
      moveTo(service, joint.parameters().notAfter().plusSeconds(1));
      assertStopped(service);
    }
  }

  @Test
  @Tag("slow")
  void onlyAnAdministratorsReasonBringsSelfMadeParametersBack() throws Exception {
    try (TestService service = TestService.start()) {
      // The automatic rotation is searching when the joint set arrives.
      distrust(service, SELF_MADE);
      service
          .bean(ParameterRotation.class)
          .rotateIfDue(new KnownPrimes(() -> first.installIn(service).assertStatus(201)));
      assertThat(Calls.rows(service, "parameters", "")).hasSize(2);
      String other = JointSetups.statement(first.parameters(), SetupStatement.Role.CA, "Another");
      String its =
          JointSetups.statement(first.parameters(), SetupStatement.Role.WITNESS, "Another");
      assertThat(
              new Result(first.parameters(), first.ticketKey(), other, its)
                  .installIn(service)
                  .text())
          .contains("has other statements");

      Visitor admin = admin(service);
      String distrust = PAGE + "/" + first.fingerprint() + "/distrust";
      Reply preview = admin.post(distrust, "from", "2020-01-01", "reason", "leak");
      assertThat(preview.text()).contains("stops until you install the result of a new joint");
      admin.confirm(preview).assertStatus(302);
      assertMakesNothingAlone(service);
      assertStopped(service);
      assertThat(first.installIn(service).assertStatus(400).text()).contains("are distrusted");

      service.admin().post("/api/v1/admin/parameters/alone", "{}").assertProblem(400, "bad-input");
      Reply question = admin.post(PAGE + "/alone", "reason", "The witness is ill");
      assertStopped(service);
      admin.confirm(question).assertStatus(302);
      Readiness.await("a set is made", () -> service.nobody().get(CURRENT).status() == 200);
      assertThat(Calls.rows(service, "parameters", "\"madeAloneBecause\":\"The witness is ill\""))
          .singleElement()
          .asString()
          .contains(current(service));
      assertThat(metric(service, DUE)).isNaN();
      moveTo(service, service.clock().instant().plus(Duration.ofDays(400)));
      service.bean(ParameterRotation.class).rotateIfDue(new KnownPrimes());
      assertThat(Calls.rows(service, "parameters", "(rotation)")).hasSize(1);
    }
  }

  @Test
  void thePageInstallsASetThatWasKeptForAudits() throws Exception {
    try (TestService service = TestService.start()) {
      ParameterSets sets = service.bean(ParameterSets.class);
      service.bean(Ledger.class).run(out -> sets.addForAudits(out, "test", first.parameters()));
      Visitor admin = admin(service);

      assertThat(admin.follow(admin.upload(PAGE + "/joint", first.parameters().pem())))
          .contains("ticket-key.pem is missing");
      assertThat(admin.follow(admin.upload(PAGE + "/joint", first.all().replace("\n", "\r\n"))))
          .contains("The parameters are installed. New keys use them now.");
      assertEnrollsUnder(service, first.fingerprint());
      distrust(service, first.fingerprint());
      assertStopped(service);
      Ledgers.assertSound(service);
    }
  }

  @Test
  @Tag("slow")
  void aNewServiceTakesTheSetInItsFolder() throws Exception {
    Path folder = TestService.newFolder();
    Files.writeString(folder.resolve("params.pem"), first.parameters().pem());
    Files.writeString(folder.resolve("ticket-key.pem"), first.ticketKey());
    Files.writeString(folder.resolve(SetupStatement.CA_FILE), first.ofCa());
    assertThatThrownBy(() -> TestService.startIn(folder))
        .rootCause()
        .hasMessageContaining("witness-statement.pem is missing");

    Files.writeString(folder.resolve(SetupStatement.WITNESS_FILE), first.ofWitness());
    try (TestService service = TestService.startIn(folder)) {
      assertEnrollsUnder(service, first.fingerprint());
      assertThat(Calls.rows(service, "parameters", "")).hasSize(1);
      assertMakesNothingAlone(service);
      Files.writeString(folder.resolve("trapdoor-" + second.fingerprint() + ".pem"), "");
      assertThat(second.installIn(service).assertStatus(400).text()).contains("holds a trapdoor");
    }
  }

  @Test
  @Tag("slow")
  void aRestoreToBeforeTheInstallationRepeatsItAndARebuildKeepsIt() throws Exception {
    Path live = TestService.newFolder();
    Path backup;
    try (TestService service = TestService.startIn(live)) {
      backup = service.bean(Backups.class).make("test").folder();
      first.installIn(service).assertStatus(201);
      second.installIn(service).assertStatus(201);
      distrust(service, second.fingerprint());
    }

    Path restored = RestoreTest.copy(backup, live);
    TestService.startIn(restored, RestoreTest.word(restored, "the database is behind")).close();
    DatabaseCommands.run(0, "rebuild", restored);
    try (TestService service = TestService.startIn(restored)) {
      assertEnrollsUnder(service, first.fingerprint());
      assertThat(service.nobody().get(CURRENT + "/statements").text()).contains(first.ofWitness());
      assertThat(Calls.rows(service, "parameters", "(restore)")).hasSize(2);
      moveTo(service, first.parameters().notAfter().plusSeconds(1));
      assertMakesNothingAlone(service);
      assertStopped(service);
      Ledgers.assertSound(service);
    }
  }

  private String lastLogLine() {
    return log.list.isEmpty() ? "" : log.list.get(log.list.size() - 1).toString();
  }

  private void assertRefused(String body, String cause) {
    Reply reply = TestService.shared().admin().post(JointSetups.ROUTE, body);
    assertThat(reply.assertProblem(400, "bad-input").field("detail"))
        .contains(cause)
        .doesNotContain(first.ticketKey().lines().toList().get(1));
  }

  private static void assertEnrollsUnder(TestService service, String fingerprint) {
    assertThat(service.enroll().result().report().parametersFingerprint()).contains(fingerprint);
  }

  private static void assertMakesNothingAlone(TestService service) {
    List<String> before = Calls.rows(service, "parameters", "");
    service.bean(ParameterRotation.class).rotateIfDue(new KnownPrimes());
    service.admin().post("/api/v1/admin/parameters", "").assertProblem(409, "joint-setup-required");
    Visitor admin = admin(service);
    assertThat(admin.follow(admin.post(PAGE))).contains("so it makes none alone");
    assertThat(Calls.rows(service, "parameters", "")).isEqualTo(before);
  }

  private static void assertStopped(TestService service) {
    assertThat(service.nobody().get(CURRENT).assertProblem(503, "no-parameters").field("detail"))
        .contains("a new joint setup");
    Readiness.assertNotReady(service, "a new joint setup");
    assertThat(page(service, "/")).contains("No current parameters", "a new joint setup");
  }

  /** Moves the clock, and lets the daily look at the deadline happen. */
  private static void moveTo(TestService service, Instant time) {
    service.clock().advance(Duration.between(service.clock().instant(), time));
    service.bean(JointParameters.class).logIfCeremonyDue();
  }

  private static void distrust(TestService service, String fingerprint) {
    service
        .admin()
        .post(
            "/api/v1/admin/parameters/" + fingerprint + "/distrust",
            new Json().put("from", service.clock().instant()).put("reason", "leak"))
        .assertStatus(204);
  }

  private static String current(TestService service) {
    return Parameters.read(service.nobody().get(CURRENT).assertStatus(200).bytes()).fingerprint();
  }

  private static Visitor admin(TestService service) {
    return Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
  }

  private static String page(TestService service, String path) {
    return admin(service).get(path).assertStatus(200).text();
  }

  private static double metric(TestService service, String name) {
    String all = service.as(Role.MONITOR).get("/actuator/prometheus").text();
    return Double.parseDouble(Visitor.find(all, "(?m)^" + Pattern.quote(name) + " (\\S+)"));
  }

  private static String withLastBitChanged(String pem, FileKind kind) throws Exception {
    byte[] der = UserFile.read(pem.getBytes(UTF_8)).one(kind).toArray();
    der[der.length - 1] ^= 1;
    return kind.pem(Bytes.of(der));
  }
}
