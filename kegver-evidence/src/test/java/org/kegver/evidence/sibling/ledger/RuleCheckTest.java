package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.WrittenLedger.Enrolled;

class RuleCheckTest {
  private final WrittenLedger ledger = new WrittenLedger();

  @BeforeEach
  void start() {
    ledger.start();
  }

  @Test
  void aCertificateRenewsAndMakesKeysAfterItsCodeHasEnded() {
    Enrolled first = ledger.enroll("a");
    ledger.client = Optional.of(ledger.issue(first));
    ledger.passDays(6);
    ledger.issue(ledger.renew("a", first));
    ledger.issue(ledger.allow("a", ledger.key("a")));

    assertThat(faults()).isEmpty();
  }

  @Test
  void aTicketIsForGrantedNames() {
    ledger.code("a", 1, "other.example.org");
    ledger.key("a");
    assertOnlyLastRowBreaks("not granted");
  }

  @Test
  void aDecisionIsForGrantedNames() {
    ledger.code("a", 1, "other.example.org");
    ledger.route = "est";
    ledger.allow("a", TestCa.offline(KeyType.EC_P256));
    assertOnlyLastRowBreaks("not granted");
  }

  @Test
  void aClientCertificateGrantsOnlyItsOwnNames() {
    Enrolled first = ledger.enroll("a");
    ledger.client =
        Optional.of(ledger.issue(first.seq(), TestCa.certificatePem(first.key(), TestCa.SUBJECT)));
    ledger.allow("a", ledger.key("a"));
    assertOnlyLastRowBreaks("not granted");
  }

  @Test
  void aCertificateHasOnlyAllowedNames() {
    Enrolled first = ledger.enroll("a");
    ledger.issue(first.seq(), TestCa.certificatePem(first.key(), "CN=bank.example.org"));
    assertOnlyLastRowBreaks("name that was not allowed");
  }

  @Test
  void aCodeHasItsUsesAndGetsOneBackFromTheIssuer() {
    Enrolled first = ledger.enroll("a");
    ledger.add(new LedgerRow.NotIssued(first.seq(), "ejbca", "refused"));
    ledger.issue(ledger.renew("a", first));
    ledger.renew("a", first);
    assertOnlyLastRowBreaks("used up");
  }

  @Test
  void anotherCaSpendsTheCodeThatAskedForTheTicket() {
    ledger.route = "step-ca";
    ledger.enroll("a");
    ledger.key("a");
    assertOnlyLastRowBreaks("used up");
  }

  @Test
  void aCodeExpires() {
    ledger.code("a", 1);
    Prover.Result key = ledger.key("a");
    ledger.passDays(6);
    ledger.allow("a", key);
    assertOnlyLastRowBreaks("expired");
  }

  @Test
  void aCodeCanBeEnded() {
    ledger.code("a", 1);
    ledger.add(new LedgerAction.EndCode("admin", "a"));
    ledger.key("a");
    assertOnlyLastRowBreaks("expired");
  }

  @Test
  void aDisabledRequesterGetsNothing() {
    ledger.code("a", 1);
    Prover.Result key = ledger.key("a");
    ledger.add(new LedgerAction.DisableRequester("admin", "a"));
    ledger.allow("a", key);
    assertOnlyLastRowBreaks("disabled");
  }

  @Test
  void aBindingGetsOneTicket() {
    ledger.code("a", 1);
    Prover.Pending share = ledger.share();
    ledger.ticket("a", share, 1);
    ledger.ticket("a", share, 2);
    assertOnlyLastRowBreaks("second ticket");
  }

  @Test
  void aRowRecordsItsTicketsOwnBinding() {
    ledger.code("a", 1);
    Ticket.Request request = ledger.share().ticketRequest();
    String ticket = TestCa.ticket(request, ledger.now, 1).pem();
    ledger.add(new LedgerRow.NewTicket("a", "00", 1, Optional.empty(), request.pem(), ticket));
    assertOnlyLastRowBreaks("another binding");
  }

  @Test
  void aTicketServesOnlyItsRequester() {
    ledger.code("a", 1);
    ledger.code("b", 1);
    ledger.allow("b", ledger.key("a"));
    assertOnlyLastRowBreaks("no row gave its ticket");
  }

  @Test
  void attemptsAreCountedUntilAReset() {
    ledger.code("a", 1);
    ledger.key("a");
    ledger.add(new LedgerAction.ResetAttempts("admin", "a", 1));
    ledger.key("a");
    ledger.key("a");
    assertOnlyLastRowBreaks("miscounts");
  }

  @Test
  void attemptsHaveTheLimitOfTheirTime() {
    ledger.code("a", 1);
    ledger.key("a");
    ledger.policy(1, "P10D", Optional.of(10));
    ledger.ticket("a", ledger.share(), 2);
    ledger.passDays(2);
    ledger.code("b", 1);
    ledger.key("b");
    ledger.ticket("b", ledger.share(), 2);
    assertOnlyLastRowBreaks("beyond the policy's limit");
  }

  @Test
  void keysHaveTheAgeLimitOfTheirTime() {
    Enrolled first = ledger.enroll("a");
    ledger.client = Optional.of(ledger.issue(first));
    ledger.passDays(9);
    ledger.renew("a", first);
    ledger.policy(2, "P8D", Optional.of(10));
    ledger.renew("a", first);
    assertOnlyLastRowBreaks("older than the policy");
  }

  @Test
  void aKeyStaysWithItsRequester() {
    Enrolled first = ledger.enroll("a");
    ledger.code("b", 1);
    ledger.renew("b", first);
    assertOnlyLastRowBreaks("another requester");
  }

  @Test
  void aKeyIsNewOnlyOnce() {
    ledger.code("a", 2);
    ledger.allow("a", ledger.allow("a", ledger.key("a")).key());
    assertOnlyLastRowBreaks("passed off as new");
  }

  @Test
  void aCompromisedKeyIsNotAllowedButMayGetACertificateThatWasUnderWay() {
    ledger.code("a", 2);
    Enrolled first = ledger.allow("a", ledger.key("a"));
    ledger.add(new LedgerAction.MarkCompromised("admin", first.keyHash(), "lost"));
    ledger.issue(first);
    ledger.renew("a", first);
    assertOnlyLastRowBreaks("compromised");
  }

  @Test
  void aCompromisedKeyIsNoCredential() {
    Enrolled first = ledger.enroll("a");
    ledger.client = Optional.of(ledger.issue(first));
    ledger.add(new LedgerAction.MarkCompromised("admin", first.keyHash(), "lost"));
    ledger.key("a");
    assertOnlyLastRowBreaks("compromised");
  }

  @Test
  void distrustedParametersGiveNoTicketKeyOrRenewal() {
    ledger.code("a", 9);
    Enrolled first = ledger.allow("a", ledger.key("a"));
    ledger.issue(first);
    ledger.code("b", 1);
    Prover.Result key = ledger.key("b");
    long at =
        ledger.add(
            new LedgerAction.DistrustParameters(
                "admin", TestCa.parameters().fingerprint(), ledger.now, "leak"));
    ledger.key("a");
    ledger.allow("b", key);
    ledger.renew("a", first);

    assertThat(faults())
        .allMatch(fault -> fault.reason().contains("distrusted"))
        .extracting(Fault::row)
        .containsExactly(at + 1, at + 2, at + 3);
  }

  @Test
  void onlyATicketOfTheFirstReleaseMayHideThatACertificateAsked() {
    ledger.policy(2, "P10D", Optional.empty());
    ledger.issue(ledger.enroll("a"));
    ledger.key("a");
    ledger.policy(2, "P10D", Optional.of(10));
    ledger.ticket("a", ledger.share(), 2);
    assertOnlyLastRowBreaks("used up");
  }

  @Test
  void aRestoreEndsOnlyEarlierTickets() {
    ledger.code("a", 1);
    Prover.Result key = ledger.key("a");
    ledger.add(new LedgerAction.EndTickets("(restore)"));
    ledger.enroll("b");
    ledger.allow("a", key);
    assertOnlyLastRowBreaks("ended its ticket");
  }

  @Test
  void aLostCertificateThatWasRevokedIsNoCredential() {
    Enrolled first = ledger.enroll("a");
    ledger.client = Optional.of(ledger.issue(first));
    ledger.revokeLost(ledger.client.orElseThrow());
    ledger.renew("a", first);
    assertOnlyLastRowBreaks("was revoked");
  }

  @Test
  void anEnrollmentGetsASecondCertificateOnlyAsALateAnswer() {
    Enrolled first = ledger.enroll("a");
    ledger.issue(first);
    ledger.issue(first);
    ledger.passDays(2);
    ledger.issue(first);
    assertOnlyLastRowBreaks("not waiting");
  }

  @Test
  void theServiceIssuesNothingForAnImportedDecision() {
    ledger.route = "import";
    ledger.issue(ledger.enroll("a"));
    assertThat(faults())
        .anyMatch(fault -> fault.row() == ledger.size && fault.reason().contains("not waiting"));
  }

  private void assertOnlyLastRowBreaks(String words) {
    assertThat(faults())
        .singleElement()
        .satisfies(
            fault -> {
              assertThat(fault.reason()).contains(words);
              assertThat(fault.kind()).isEqualTo(Fault.Kind.BROKEN_RULE);
              assertThat(fault.row()).isEqualTo(ledger.size);
            });
  }

  private List<Fault> faults() {
    LedgerCheck check = new LedgerCheck(List.of());
    return ledger.rows.stream().flatMap(row -> check.checkRecord(row).get().stream()).toList();
  }
}
