package org.kegver.evidence.sibling.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.WrittenLedger;
import org.kegver.evidence.sibling.ledger.WrittenLedger.Enrolled;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;

/** The ledger begins two days before the period, with one key and its certificate. */
class PackAuditTest {
  private static final Certificate CA = WrittenLedger.certificate(TestCa.caCertificatePem());

  @TempDir Path folder;
  private final WrittenLedger ledger = new WrittenLedger();
  private final List<Certificate> export = new ArrayList<>();
  private final List<Checkpoint> kept = new ArrayList<>();
  private AuditPeriod period;
  private Enrolled old;
  private long first;

  @BeforeEach
  void begin() throws FormatException {
    ledger.start();
    old = ledger.enroll("old");
    export.add(ledger.issue(old));
    ledger.sign();
    ledger.passDays(2);
    first = ledger.size + 1;
    period = AuditPeriod.parse("2026-12-27", "2026-12-27");
  }

  @Test
  void aPackHoldsOfOtherPeriodsOnlyWhatItsRowsRestOn() throws Exception {
    ledger.now = Vectors.TIME;
    Enrolled other = ledger.enroll("other");
    ledger.code("early", 1);
    Prover.Result early = ledger.key("early");
    long earlyTicket = ledger.size;
    ledger.sign();
    ledger.passDays(2);
    first = ledger.size + 1;
    export.add(
        ledger.issue(
            ledger.allow("early", early).seq(),
            TestCa.certificatePem(early.keyPair().getPublic())));
    ledger.client = Optional.of(export.get(0));
    ledger.renew("old", old);
    long last = ledger.size;
    ledger.passDays(1);
    kept.add(ledger.sign());
    ledger.client = Optional.empty();
    ledger.enroll("later");

    Path pack = pack(first, last);
    AuditOutcome outcome = audit(pack);

    assertThat(kinds(outcome)).containsExactly("no-certificate");
    assertThat(outcome.passed()).isTrue();
    assertThat(text(pack, PackManifest.BEFORE))
        .contains(row(old.seq()), row(earlyTicket))
        .doesNotContain(row(old.seq() - 1), row(other.seq()), row(other.seq() - 1), "other");
    assertThat(text(pack, PackManifest.AFTER)).doesNotContain("ticket", "decision");
    assertThat(outcome.onTrust())
        .noneMatch(text -> text.contains("hidden row"))
        .anyMatch(text -> text.contains("hide no mark"));
    assertThat(outcome.months.values())
        .singleElement()
        .satisfies(
            month -> assertThat(List.of(month.online, month.renewals)).containsExactly(1L, 1L));
  }

  @Test
  void rowsThatACheckpointPutsInThePeriodCannotBeLeftOut() throws Exception {
    ledger.code("a", 1);
    ledger.key("a");
    ledger.sign();
    ledger.enroll("b");

    assertThat(kinds(audit(pack(first + 3, ledger.size)))).contains("broken-chain");
    assertThat(kinds(audit(pack(first, first + 2)))).contains("broken-chain");
  }

  @Test
  void rowsAtAnEdgeThatNoCheckpointDatesAreTakenOnTrust() throws Exception {
    ledger.now = Vectors.TIME;
    ledger.enroll("undated");
    ledger.passDays(2);
    long row = ledger.add(new LedgerAction.Backup("admin"));

    assertThat(audit(pack(row, row)).onTrust()).anyMatch(text -> text.contains("3 hidden rows"));
  }

  @Test
  void aChangedRowAndARewrittenChainFail() throws Exception {
    ledger.add(new LedgerAction.Backup("admin"));
    kept.add(Checkpoint.sign(first, LedgerEntry.GENESIS, ledger.now, WrittenLedger.SECRET));
    assertThat(audit().exceptions().get(0).reason()).contains("kept elsewhere");

    kept.clear();
    ledger.rows.set(
        (int) first - 1, LedgerEntry.of(first, ledger.now, new LedgerAction.Backup("x")));
    assertThat(audit().exceptions().get(0).reason()).contains("was changed");
  }

  @Test
  void theReportHasNoFiguresIfTheChainFails() throws Exception {
    ledger.enroll("a");
    kept.add(Checkpoint.sign(ledger.size, LedgerEntry.GENESIS, ledger.now, WrittenLedger.SECRET));
    assertThat(audit().html()).contains("Rows: not counted").doesNotContain("100.0%", "set aside");
  }

  @Test
  void anUpgradeIsNoRepair() throws Exception {
    ledger.add(new LedgerAction.Rebuild(LedgerAction.Rebuild.UPGRADE, List.of(), Optional.of(1)));
    assertThat(kinds(audit())).containsExactly("upgrade");
  }

  @Test
  void aCutTailFails() throws Exception {
    kept.add(
        Checkpoint.sign(
            first, LedgerEntry.GENESIS, ledger.now.minusSeconds(1), WrittenLedger.SECRET));
    assertThat(audit().exceptions().get(0).reason()).contains("tail was cut");
  }

  @Test
  void aMarkOfAnEarlierPeriodStillBindsTheRules() throws Exception {
    ledger.now = Vectors.TIME;
    ledger.add(new LedgerAction.MarkCompromised("admin", old.keyHash(), "lost"));
    first = ledger.add(new LedgerAction.Backup("admin")) + 1;
    ledger.passDays(2);
    ledger.client = Optional.of(export.get(0));
    ledger.key("old");

    assertThat(kinds(audit())).containsExactly("broken-rule", "compromise");
  }

  @Test
  void aBackdatedCertificateWithAnEnrolledKeyAndItsReceiptFails() throws Exception {
    export.add(WrittenLedger.certificate(TestCa.certificatePem(old.key(), TestCa.SUBJECT)));

    assertThat(export.get(1).notBefore()).isBefore(period.start());
    assertThat(kinds(audit())).containsExactly("not-in-ledger");
  }

  @Test
  void aCertificateOfALostStretchFailsAsThatUnlessTheJournalKeptIt() throws Exception {
    Certificate lost = WrittenLedger.certificate(TestCa.certificatePem(old.key(), TestCa.SUBJECT));
    export.add(lost);
    ledger.now = lost.notBefore();
    ledger.policy(2, "P10D", Optional.of(10));
    long backup = ledger.add(new LedgerAction.Backup("admin"));
    ledger.now = Vectors.TIME;
    ledger.passDays(1);
    ledger.add(new LedgerAction.AcceptRestore("(restore)", backup, Optional.empty()));
    beginPeriodAfter(1);
    assertThat(kinds(audit())).containsExactly("lost-in-restore");

    long last = ledger.size;
    ledger.passDays(2);
    ledger.add(new LedgerAction.Backup("admin"));
    ledger.revokeLost(lost);
    AuditOutcome outcome = audit(pack(first, last));
    assertThat(kinds(outcome)).containsExactly("revoked-lost");
    assertThat(outcome.passed()).isTrue();
  }

  @Test
  void aRestoreExplainsNoCertificateFromBeforeItsBackup() throws Exception {
    export.add(WrittenLedger.certificate(TestCa.certificatePem(old.key(), TestCa.SUBJECT)));
    long backup = ledger.add(new LedgerAction.Backup("admin"));
    ledger.add(new LedgerAction.AcceptRestore("(restore)", backup, Optional.empty()));

    assertThat(kinds(audit())).containsExactly("not-in-ledger", "restore");
  }

  @Test
  void anEarlierEndOfTicketsStillBindsTheRules() throws Exception {
    ledger.now = Vectors.TIME;
    ledger.code("a", 1);
    Prover.Result key = ledger.key("a");
    ledger.add(new LedgerAction.EndTickets("(restore)"));
    beginPeriodAfter(2);
    ledger.allow("a", key);

    assertThat(kinds(audit())).containsExactly("broken-rule", "no-certificate");
  }

  @Test
  void anIssuersRefusalIsNotTakenForALostCertificate() throws Exception {
    wholeLedger();
    ledger.add(new LedgerRow.NotIssued(ledger.enroll("a").seq(), "vault", "refused"));

    assertThat(audit().exceptions()).singleElement().asString().contains("the CA then refused");
  }

  @Test
  void anExportMustHaveTheLedgersCertificatesUnlessNoneIsGiven() throws Exception {
    wholeLedger();
    ledger.issue(ledger.enroll("a"));
    assertThat(kinds(audit())).containsExactly("not-in-export");

    export.clear();
    assertThat(audit().conclusion()).contains("passed", "NOT COMPARED");
  }

  @Test
  void aHandOverAccountsForOneCertificateWithItsNames() throws Exception {
    wholeLedger();
    ledger.now = TestCa.parameters().notBefore();
    ledger.route = "step-ca";
    Prover.Result key = ledger.enroll("a").key();
    export.add(WrittenLedger.certificate(TestCa.certificatePem(key, "CN=bank.example.org")));
    assertThat(kinds(audit())).containsExactly("not-in-ledger", "no-certificate");

    export.set(1, WrittenLedger.certificate(TestCa.certificatePem(key)));
    export.add(export.get(1));
    assertThat(kinds(audit())).isEmpty();

    export.add(WrittenLedger.certificate(TestCa.certificatePem(key, TestCa.SUBJECT)));
    assertThat(kinds(audit())).containsExactly("not-in-ledger");
  }

  @Test
  void aCertificateOfAnotherCaFails() throws Exception {
    Enrolled made = ledger.enroll("a");
    ledger.issue(
        made.seq(), TestCa.certificatePem(old.key().keyPair(), made.key(), TestCa.SUBJECT));

    assertThat(kinds(audit())).containsExactly("other-issuer");
  }

  @Test
  void aLaterDistrustFailsTheKeysThatItCovers() throws Exception {
    export.add(ledger.issue(ledger.enroll("a")));
    long last = ledger.size;
    Instant from = ledger.now;
    ledger.passDays(9);
    ledger.add(new LedgerAction.Backup("admin"));
    ledger.add(
        new LedgerAction.DistrustParameters(
            "admin", TestCa.parameters().fingerprint(), from, "leak"));

    assertThat(kinds(audit(pack(first, last)))).containsExactly("distrusted-key", "distrust");
  }

  @Test
  void theReportListsEventsAsTextAndNothingConfidential() throws Exception {
    export.add(ledger.issue(ledger.enroll("a")));
    ledger.add(new LedgerAction.Revoke("secret", old.seq(), Optional.empty(), "<script>&"));
    ledger.add(new LedgerAction.MarkCompromised("secret", old.keyHash(), "a secret reason"));
    ledger.add(
        new LedgerAction.RecordRevocation(
            "secret", old.seq(), List.of(), "superseded", "a secret reason"));
    ledger.add(new LedgerAction.AcceptRestore("secret", 3, Optional.of(ledger.checkpoints.get(0))));
    ledger.add(new LedgerAction.StopIssuing("secret", "a secret reason"));
    ledger.add(new LedgerAction.Rebuild("secret", List.of("a secret reason"), Optional.of(1)));

    AuditOutcome outcome = audit();

    assertThat(kinds(outcome))
        .containsExactly(
            "revocation", "compromise", "revoked-elsewhere", "restore", "stop-issuing", "rebuild");
    assertThat(outcome.html())
        .containsSubsequence(
            "<h1>The audit of",
            "passed",
            "2026-12",
            "100.0%",
            "&lt;script&gt;&amp;",
            "Taken on trust",
            "Not proved")
        .doesNotContain("<script", "a secret reason", TestCa.NAME, "BEGIN", "href", "src=");
  }

  @Test
  void aDamagedEditedOrOversizedPackIsRefused() throws Exception {
    ledger.enroll("a");
    Path pack = pack(first, ledger.size);
    byte[] bytes = Files.readAllBytes(pack);
    assertRefused(
        Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, bytes.length / 2)), "cut short");
    assertRefused(
        edited(pack, PackManifest.PERIOD, text -> ""), "not those that the service signed");
    assertRefused(
        edited(pack, PackManifest.NAME, text -> text.replace("12-27", "12-26")), "signature");
    assertRefused(
        edited(pack, PackManifest.NAME, text -> text.replace(":1,", ":2,")), "version is 2");
    assertRefused(edited(pack, "more.txt", text -> ""), "files of a pack");

    // The directory's first entry gives its unpacked size at offset 24.
    ByteBuffer zip = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    zip.putInt(zip.getInt(bytes.length - 6) + 24, 1 << 30);
    assertRefused(Files.write(folder.resolve("large"), bytes), "unpacks to more");
  }

  /** The row before the period is always whole, so this adds one that does not matter. */
  private void beginPeriodAfter(int days) {
    first = ledger.add(new LedgerAction.Backup("admin")) + 1;
    ledger.passDays(days);
  }

  private void wholeLedger() throws FormatException {
    first = 1;
    period = AuditPeriod.parse("2026-01-01", "2026-12-31");
  }

  private static void assertRefused(Path file, String words) {
    assertThatThrownBy(() -> PackFile.open(file).close())
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(words);
  }

  private Path edited(Path pack, String name, UnaryOperator<String> edit) throws IOException {
    Map<String, String> files = new LinkedHashMap<>();
    for (String part :
        List.of(PackManifest.BEFORE, PackManifest.PERIOD, PackManifest.AFTER, PackManifest.NAME)) {
      files.put(part, text(pack, part));
    }
    files.put(name, edit.apply(files.getOrDefault(name, "")));
    return Files.write(folder.resolve("edited.zip"), Zip.write(files, ledger.now));
  }

  private static String text(Path pack, String name) throws IOException {
    try (ZipFile zip = new ZipFile(pack.toFile())) {
      return Text.decode(zip.getInputStream(zip.getEntry(name)).readAllBytes());
    }
  }

  private static String row(long seq) {
    return "\n{\"seq\":" + seq + ",";
  }

  private static List<String> kinds(AuditOutcome outcome) {
    return outcome.exceptions().stream().map(AuditOutcome.Item::kind).toList();
  }

  private Path pack(long from, long last) throws IOException {
    Path file = folder.resolve("pack.zip");
    new PackWriter(ledger, period, from, last)
        .write(ledger.sign().seq(), Files.newOutputStream(file));
    return file;
  }

  private AuditOutcome audit() throws IOException, FormatException {
    return audit(pack(first, ledger.size));
  }

  private AuditOutcome audit(Path file) throws IOException, FormatException {
    try (PackFile pack = PackFile.open(file)) {
      PackAudit audit = new PackAudit(pack, List.of(ledger.checkpoints.get(0).key()), List.of(CA));
      for (Checkpoint checkpoint : kept) {
        audit.keep(checkpoint);
      }
      audit.follow(work -> work.get().run());
      export.forEach(audit::compare);
      return audit.finish(List.of(TestCa.parameters()));
    }
  }
}
