package org.kegver.web.internal.enroll;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.ledger.Ledgers;

class OutsideRevocationsTest {
  private static final TestService SERVICE = TestService.shared();

  private final TestService.Code code = SERVICE.newCode();
  private final Prover.Result made = SERVICE.request(code);
  private final long id =
      Ledgers.number(SERVICE.as(code).post("/api/v1/keys", made.request()).assertStatus(200));

  @Test
  void aMarkedKeyIsOwedUntilItIsRecordedAndAgainWhenACertificateComesBack() throws Exception {
    record(List.of(), "Order 1").assertProblem(400, "bad-input");
    assertThat(mark().field("elsewhere")).isEqualTo("1");
    assertThat(isOwed()).isTrue();
    record(List.of(), " \u00a0").assertProblem(400, "bad-input");
    record(List.of(), "x".repeat(501)).assertProblem(400, "bad-input");

    assertThat(record(List.of(), "Order 1").assertStatus(200).field("already")).isEqualTo("false");
    assertThat(isOwed()).isFalse();
    assertThat(record(List.of(), "Order 1").assertStatus(200).field("already")).isEqualTo("true");
    assertThat(mark().field("elsewhere")).isEqualTo("0");
    assertThat(isOwed()).isFalse();

    String serial = handBack(0);
    assertThat(isOwed()).isTrue();
    assertThat(record(List.of(), "Order 2").assertProblem(400, "bad-input").text())
        .contains(serial);
    record(List.of(serial.toUpperCase(Locale.ROOT)), "Order 2").assertStatus(200);
    assertThat(isOwed()).isFalse();
  }

  @Test
  void aRestoreRepeatsOnlyARecordThatSettledAllThatIsOwed() throws Exception {
    List<String> both = List.of(handBack(0), handBack(1));
    mark();

    assertThat(repeated(both, "keyCompromise")).hasSize(1);
    assertThat(repeated(both, "superseded")).isEmpty();
    assertThat(repeated(both.subList(0, 1), "keyCompromise")).isEmpty();
    record(both, "Order 3").assertStatus(200);
    assertThat(repeated(both, "keyCompromise")).isEmpty();
  }

  private List<LedgerAction> repeated(List<String> serials, String reason) {
    return SERVICE
        .bean(OutsideRevocations.class)
        .toRepeat(
            "(restore)",
            new LedgerAction.RecordRevocation("admin", id, serials, reason, "Order 3"));
  }

  private Reply mark() {
    return SERVICE
        .admin()
        .post("/api/v1/admin/keys/" + made.report().keyHash().orElseThrow() + "/compromise", "{}")
        .assertStatus(200);
  }

  private boolean isOwed() {
    return SERVICE.bean(Decisions.class).get(id).revocationOwed();
  }

  private Reply record(List<String> serials, String note) {
    return SERVICE
        .admin()
        .post(
            "/api/v1/admin/enrollments/" + id + "/revoked-elsewhere",
            new Json().put("serials", serials).put("note", note));
  }

  private String handBack(int inDays) throws FormatException {
    return Ledgers.handBack(SERVICE, code, made, inDays);
  }
}
