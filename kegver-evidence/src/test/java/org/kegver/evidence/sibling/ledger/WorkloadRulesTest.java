package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.ledger.LedgerAction.AdmitWorkload;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.sibling.base.FormatException;

/** The rules of {@link RuleCheck} that concern workloads. */
class WorkloadRulesTest {
  private static final WorkloadIdentity POD =
      new WorkloadIdentity("iss", "aud", "sub", Optional.of("pod"));

  private final WrittenLedger ledger = new WrittenLedger();
  private AdmitWorkload honest;

  @BeforeEach
  void start() throws FormatException {
    ledger.start();
    ledger.add(requester(POD.workloadId(), List.of()));
    String[] name = TestCa.NAME.split("\\.", 2);
    honest =
        AdmitWorkload.of(
            "k8s", POD, List.of("DNS:{sa}." + name[1]), Map.of("sa", name[0]), Optional.empty());
  }

  @Test
  void namesFollowFromTheClaims() {
    List<String> names = List.of("DNS:bank.example.org");
    ledger.add(forged(POD.instanceId(names, Optional.empty()), honest.claims(), names));
    assertOnlyLastRowBreaks("do not follow");
  }

  @Test
  void aClaimIsOneLabel() {
    List<String> names = List.of(honest.templates().get(0).replace("{sa}", "a.b"));
    ledger.add(forged(POD.instanceId(names, Optional.empty()), Map.of("sa", "a.b"), names));
    assertOnlyLastRowBreaks("do not follow");
  }

  @Test
  void anInstanceCannotHaveASecondRequester() {
    ledger.add(forged(POD.workloadId() + "-2", honest.claims(), honest.names()));
    assertOnlyLastRowBreaks("do not follow");
  }

  @Test
  void onlyAJwtGivesAWorkloadNames() {
    ledger.add(requester(honest.requester(), honest.names()));
    assertOnlyLastRowBreaks("without a JWT");
  }

  @Test
  void aDisabledWorkloadGetsNoInstance() {
    ledger.add(new LedgerAction.DisableRequester("admin", POD.workloadId()));
    ledger.add(honest);
    assertOnlyLastRowBreaks("workload was disabled");
  }

  @Test
  void theInstancesOfADisabledWorkloadGetNothing() {
    ledger.add(honest);
    Prover.Result key = key();
    ledger.add(new LedgerAction.DisableRequester("admin", POD.workloadId()));
    ledger.allow(honest.requester(), key);
    assertOnlyLastRowBreaks("workload was disabled");
  }

  @Test
  void aWorkloadsCertificateDoesNotRenewItself() {
    ledger.add(honest);
    ledger.client = Optional.of(ledger.issue(ledger.allow(honest.requester(), key())));
    key();
    assertOnlyLastRowBreaks("asked without a JWT");
  }

  private static LedgerRow requester(String id, List<String> names) {
    return new LedgerRow.NewRequester(id, "", "", names, Optional.empty(), Optional.empty());
  }

  private Prover.Result key() {
    Prover.Pending share = ledger.prover(KeyType.EC_P256).withSubject("CN=" + TestCa.NAME).commit();
    return share.finish(ledger.ticket(honest.requester(), share, 1));
  }

  private AdmitWorkload forged(String id, Map<String, String> claims, List<String> names) {
    return new AdmitWorkload(
        honest.actor(), id, "k8s", POD, honest.templates(), claims, names, Optional.empty());
  }

  private void assertOnlyLastRowBreaks(String words) {
    LedgerCheck check = new LedgerCheck(List.of());
    List<Fault> faults =
        ledger.rows.stream().flatMap(row -> check.checkRecord(row).get().stream()).toList();
    assertThat(faults).extracting(Fault::row).as("%s", faults).containsExactly(ledger.size);
    assertThat(faults.get(0).reason()).contains(words);
  }
}
