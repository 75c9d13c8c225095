package org.kegver.evidence.sibling.pack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.evidence.sibling.ledger.WrittenLedger;
import org.kegver.sibling.base.FormatException;

/** A pack judges its period by the workloads and teams that were made before it. */
class PackGrantsTest {
  private static final WorkloadIdentity POD =
      new WorkloadIdentity("iss", "aud", "sub", Optional.of("pod"));

  @TempDir Path folder;
  private final WrittenLedger ledger = new WrittenLedger();
  private LedgerAction.AdmitWorkload instance;
  private long first;

  @BeforeEach
  void begin() throws FormatException {
    ledger.start();
    ledger.add(
        new LedgerRow.NewRequester(
            POD.workloadId(), "", "", List.of(), Optional.empty(), Optional.empty()));
    instance =
        LedgerAction.AdmitWorkload.of(
            "k8s", POD, List.of("DNS:" + TestCa.NAME), Map.of(), Optional.empty());
  }

  @Test
  void anEarlierWorkloadGetsANewInstance() throws Exception {
    beginPeriod();
    ledger.add(instance);

    assertThat(brokenRules()).isEmpty();
  }

  @Test
  void anEarlierInstanceEnrolls() throws Exception {
    ledger.add(instance);
    beginPeriod();
    ledger.allow(instance.requester(), key());

    assertThat(brokenRules()).isEmpty();
  }

  @Test
  void anEarlierDisablingOfAWorkloadStillBindsItsInstances() throws Exception {
    ledger.add(instance);
    ledger.add(new LedgerAction.DisableRequester("admin", POD.workloadId()));
    beginPeriod();
    key();

    assertThat(brokenRules()).singleElement().asString().contains("workload was disabled");
  }

  @Test
  void aTeamActsOnNoEarlierCodeOfAnothers() throws Exception {
    ledger.add(
        new LedgerAction.CreateAccount(
            "admin",
            "other",
            Team.ROLE,
            Optional.of(List.of("**.example.net")),
            Optional.of(List.of("server"))));
    ledger.code("a", 1);
    ledger.code("b", 1);
    beginPeriod();
    ledger.add(new LedgerAction.DisableRequester("other", "a"));
    ledger.add(new LedgerAction.ResetAttempts("other", "b", 0));

    assertThat(brokenRules()).hasSize(2).allMatch(text -> text.contains("outside its patterns"));
  }

  private Prover.Result key() {
    Prover.Pending share = ledger.prover(KeyType.EC_P256).withSubject("CN=" + TestCa.NAME).commit();
    return share.finish(ledger.ticket(instance.requester(), share, 1));
  }

  /** The row before the period is always whole, so this adds one that does not matter. */
  private void beginPeriod() {
    first = ledger.add(new LedgerAction.Backup("admin")) + 1;
    ledger.sign();
    ledger.passDays(2);
  }

  private List<String> brokenRules() throws IOException, FormatException {
    Path file = folder.resolve("pack.zip");
    new PackWriter(ledger, AuditPeriod.parse("2026-12-27", "2026-12-27"), first, ledger.size)
        .write(ledger.sign().seq(), Files.newOutputStream(file));
    try (PackFile pack = PackFile.open(file)) {
      PackAudit audit =
          new PackAudit(
              pack,
              List.of(ledger.checkpoints.get(0).key()),
              List.of(WrittenLedger.certificate(TestCa.caCertificatePem())));
      audit.follow(work -> work.get().run());
      return audit.finish(List.of(TestCa.parameters())).exceptions().stream()
          .filter(item -> item.kind().startsWith("broken-"))
          .map(AuditOutcome.Item::reason)
          .toList();
    }
  }
}
