package org.kegver.evidence.sibling.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.TestParty.CA;
import static org.kegver.TestParty.IMPOSTOR;
import static org.kegver.TestParty.WITNESS;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Verdict;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.WrittenLedger;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.Witnesses;

/** Each ledger has an RSA key, and after it a second row of its parameters with the statements. */
class RecordedStatementsTest {
  private static final Witnesses PIN = new Witnesses(List.of(WITNESS.certificate()), List.of());
  private static final Bytes OF_CA = CA.asCaWith(WITNESS).encoded();
  private static final Bytes OF_WITNESS = WITNESS.asWitnessOf(CA).encoded();

  @TempDir Path folder;
  private final WrittenLedger ledger = new WrittenLedger();
  private List<Parameters> published = List.of();
  private List<Certificate> exported = List.of();
  private String firstDay = "2026-01-01";
  private WrittenLedger.Enrolled enrolled;
  private long firstRow = 1;
  private long enrollment;

  @BeforeEach
  void enroll() {
    ledger.start();
    ledger.code("a", 1);
    ledger.route = "est";
    enrolled = ledger.allow("a", TestCa.offline(KeyType.RSA_2048));
    ledger.issue(enrolled);
    enrollment = enrolled.seq();
  }

  @Test
  void statementsThatCameLaterCount() throws Exception {
    record(OF_CA, OF_WITNESS);

    assertThat(((Findings.Intact) archive(PIN)).report().witness()).isPresent();
    assertThat(pack(PIN).exceptions()).isEmpty();
  }

  @Test
  void aRowWithoutStatementsNeedsThemFromElsewhere() throws Exception {
    Witnesses withOwn = PIN.with(List.of(WITNESS.asWitnessOf(CA)));

    assertNotWitnessed("no setup statement");
    assertThat(((Findings.Intact) archive(withOwn)).report().witness()).isPresent();
    assertThat(pack(withOwn).passed()).isTrue();
  }

  @Test
  void aCaThatPlaysBothPartsIsFound() throws Exception {
    record(CA.asCaWith(IMPOSTOR).encoded(), IMPOSTOR.asWitnessOf(CA).encoded());

    assertNotWitnessed("another witness");
  }

  @Test
  void aTrapdoorContradictsTheRecordedWitness() throws Exception {
    record(OF_CA, OF_WITNESS);
    published = List.of(TestCa.parameters().withTrapdoor(TestCa.sample("trapdoor.pem")));

    assertNotWitnessed("trapdoor was given");
  }

  @Test
  void aFalseSignatureIsNoTestimony() throws Exception {
    byte[] forged = OF_WITNESS.toArray();
    forged[forged.length - 1] ^= 1;
    record(OF_CA, Bytes.of(forged));

    assertThat(((Findings.Rejected) archive(PIN)).check()).isEqualTo(Findings.Check.STATEMENTS);
    assertThat(pack(PIN).passed()).isFalse();
    assertThat(pack(PIN).setups()).singleElement().asString().contains("signature does not hold");
    assertThat(((Findings.Intact) archive(Witnesses.NONE)).report().isOk()).isTrue();
    assertFalseRow("signature does not hold");
  }

  @Test
  void oneStatementIsAFalseRow() throws Exception {
    record(OF_WITNESS);

    assertFalseRow("does not have two");
  }

  @Test
  void statementsOfTwoSetupsAreAFalseRow() throws Exception {
    record(CA.asCaWith(IMPOSTOR).encoded(), OF_WITNESS);

    assertFalseRow("name different parties");
  }

  @Test
  void aReturnToParametersMadeAloneIsAnExceptionWithoutAReasonToo() throws Exception {
    record(OF_CA, OF_WITNESS);
    addParameters(Optional.empty(), Optional.empty());
    addParameters(Optional.empty(), Optional.empty());

    assertThat(pack(Witnesses.NONE).exceptions())
        .singleElement()
        .matches(item -> item.kind().equals("made-alone"))
        .matches(item -> item.reason().endsWith("and gives no reason."));
  }

  @Test
  void anRsaKeyThatIsRecordedAsEcStillNeedsAWitness() throws Exception {

    WrittenLedger lying = new WrittenLedger();
    for (LedgerEntry row : ledger.rows) {
      String body = row.body().replace("\"keyType\":\"rsa-2048\"", "\"keyType\":\"ec-p256\"");
      lying.add(new LedgerEntry(row.seq(), row.time(), row.kind(), body).row().orElseThrow());
    }

    assertThat(lying.rows).isNotEqualTo(ledger.rows);
    assertThat(pack(lying, PIN).exceptions())
        .extracting(AuditOutcome.Item::kind)
        .contains("not-witnessed");
  }

  @Test
  void aReturnToParametersMadeAloneIsAnExceptionWithoutItsText() throws Exception {
    addParameters(Optional.empty(), Optional.of("Pat is away"));

    AuditOutcome outcome = pack(Witnesses.NONE);

    assertThat(outcome.exceptions())
        .extracting(AuditOutcome.Item::kind)
        .containsExactly("made-alone");
    assertThat(outcome.html()).doesNotContain("Pat");
  }

  @Test
  void aKeyOfAnEarlierPeriodIsNotJudgedWhileItRests() throws Exception {
    beginNextPeriod();

    assertThat(pack(PIN).exceptions()).isEmpty();
  }

  @Test
  void aRenewalOfAKeyOfAnEarlierPeriodIsJudged() throws Exception {
    beginNextPeriod();
    long renewal = ledger.renew("a", enrolled).seq();

    assertOnlyRowNotWitnessed(renewal);
  }

  @Test
  void aNewCertificateForAKeyOfAnEarlierPeriodIsJudged() throws Exception {
    beginNextPeriod();
    ledger.issue(enrolled);

    assertOnlyRowNotWitnessed(enrollment);
  }

  @Test
  void anImportThatIsDatedIntoAnEarlierPeriodIsJudged() throws Exception {
    String imported =
        "\"imported\":{\"version\":1,\"time\":\"%s\",\"decision\":\"allowed\",\"reason\":\"\",\"receipt\":true,\"findings\":[]},"
            .formatted(ledger.now);
    LedgerEntry old = ledger.rows.get((int) enrollment - 1);
    String body = "{" + imported + old.body().substring(1);
    beginNextPeriod();

    assertOnlyRowNotWitnessed(
        ledger.add(new LedgerEntry(old.seq(), old.time(), old.kind(), body).row().orElseThrow()));
  }

  @Test
  void anotherCasNewCertificateForAKeyOfAnEarlierPeriodIsJudged() throws Exception {
    ledger.route = LedgerRow.Decision.ANY_CA;
    ledger.code("c", 1);
    Prover.Pending share = ledger.prover(KeyType.RSA_2048).commit();
    WrittenLedger.Enrolled key = ledger.allow("c", share.finish(ledger.ticket("c", share, 1)));
    beginNextPeriod();
    exported = List.of(ledger.outside(key, TestCa.SUBJECT));

    assertOnlyRowNotWitnessed(key.seq());
  }

  private void beginNextPeriod() {
    ledger.sign();
    ledger.passDays(2);
    firstDay = ledger.now.toString().substring(0, 10);
    firstRow = ledger.size + 1;
    ledger.code("b", 1);
  }

  private void assertOnlyRowNotWitnessed(long row) throws Exception {
    assertThat(pack(PIN).exceptions())
        .filteredOn(item -> item.kind().equals("not-witnessed"))
        .singleElement()
        .matches(item -> item.reason().startsWith("The RSA key of row " + row + " "));
  }

  /** Neither the check of a ledger nor that of a pack needs a pin to find it. */
  private void assertFalseRow(String why) throws Exception {
    LedgerCheck check = new LedgerCheck(List.of());

    assertThat(ledger.rows.stream().flatMap(row -> check.checkRecord(row).get().stream()))
        .singleElement()
        .matches(fault -> fault.row() == ledger.size && fault.reason().contains(why));
    assertThat(pack(Witnesses.NONE).exceptions())
        .extracting(AuditOutcome.Item::kind)
        .containsExactly("false-record");
  }

  private void assertNotWitnessed(String why) throws Exception {
    Findings.Intact archive = (Findings.Intact) archive(PIN);
    AuditOutcome pack = pack(PIN);

    assertThat(archive.report().verdict()).isEqualTo(Verdict.NOT_WITNESSED);
    assertThat(archive.report().reason()).contains(why);
    assertThat(archive.isGood()).isFalse();
    assertThat(pack.passed()).isFalse();
    assertThat(pack.exceptions())
        .extracting(AuditOutcome.Item::kind)
        .containsExactly("not-witnessed");
    assertThat(pack.html()).contains("NOT WITNESSED", why).doesNotContain("no longer rests");
  }

  private void record(Bytes... statements) {
    addParameters(Optional.of(List.of(statements)), Optional.empty());
  }

  private void addParameters(Optional<List<Bytes>> statements, Optional<String> madeAloneBecause) {
    ledger.add(
        new LedgerRow.ParameterSet(
            "admin",
            TestCa.parameters().fingerprint(),
            false,
            TestCa.paramsPem(),
            statements,
            madeAloneBecause));
  }

  /** Checks an archive that holds every row. */
  private Findings archive(Witnesses witnesses) throws FormatException {
    Checkpoint head = ledger.sign();
    List<Bytes> digests = ledger.rows.stream().map(LedgerEntry::digest).toList();
    List<LedgerEntry.Proof> proofs = new ArrayList<>();
    Bytes previous = LedgerEntry.GENESIS;
    for (LedgerEntry row : ledger.rows) {
      proofs.add(
          new LedgerEntry.Proof(
              row, previous, digests.subList((int) row.seq(), digests.size()), head));
      previous = LedgerEntry.link(previous, row.digest());
    }
    return EvidenceArchive.check(
        EvidenceArchive.write(enrollment, proofs, ledger.now),
        new EvidenceArchive.Pins(
            List.of(),
            published,
            List.of(WrittenLedger.certificate(TestCa.caCertificatePem())),
            Optional.empty(),
            witnesses));
  }

  private AuditOutcome pack(Witnesses witnesses) throws Exception {
    return pack(ledger, witnesses);
  }

  private AuditOutcome pack(WrittenLedger source, Witnesses witnesses) throws Exception {
    Path file = folder.resolve("pack.zip");
    Checkpoint head = source.sign();
    new PackWriter(source, AuditPeriod.parse(firstDay, "2026-12-31"), firstRow, head.seq())
        .write(head.seq(), Files.newOutputStream(file));
    try (PackFile pack = PackFile.open(file)) {
      PackAudit audit =
          new PackAudit(
              pack,
              List.of(head.key()),
              List.of(WrittenLedger.certificate(TestCa.caCertificatePem())));
      audit.pin(witnesses);
      audit.follow(work -> work.get().run());
      exported.forEach(audit::compare);
      return audit.finish(published);
    }
  }
}
