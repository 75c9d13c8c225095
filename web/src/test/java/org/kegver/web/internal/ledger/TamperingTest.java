package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault.Kind;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.TestService;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Changes the real database under a running service, and verifies what that then exports. */
@Tag("slow")
class TamperingTest {
  private static final List<String> TABLES = List.of("ledger", "checkpoints", "ledger_head");
  private static TestService service;
  private static JdbcClient db;
  private static String kept;
  private static long decision;
  private static long renewal;
  private static long refusal;
  private static long earlierCheckpoint;
  private static long last;

  @BeforeAll
  static void fill() throws Exception {
    service =
        TestService.start("kegver.ledger.checkpoint-interval=1d", "logging.level.org.kegver=off");
    db = service.bean(JdbcClient.class);
    // An account works only while its own row is whole, so the officer precedes all changes.
    service.token(Role.OFFICER);
    TestService.Enrolled first = service.enroll();
    earlierCheckpoint = service.bean(Checkpoints.class).sign().orElseThrow().seq();
    decision = service.enroll().number();
    renewal = Ledgers.renew(service, first);
    refusal =
        Ledgers.number(
            service.as(service.newCode()).post("/api/v1/enrollments", "rubbish").assertStatus(422));
    kept = service.as(Role.OFFICER).get("/api/v1/ledger/checkpoints").assertStatus(200).text();
    last = service.bean(Ledger.class).head().seq();
    TABLES.forEach(
        table -> db.sql("create table saved_" + table + " as select * from " + table).update());
  }

  @AfterEach
  void undo() {
    for (String table : TABLES) {
      db.sql("delete from " + table).update();
      db.sql("insert into " + table + " select * from saved_" + table).update();
    }
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void anUntouchedLedgerIsSound() throws IOException {
    Ledgers.assertSound(service);
    assertThat(kept.strip()).isEqualTo(service.file("checkpoints.jsonl"));
    assertThat(service.admin().get("/api/v1/ledger/checkpoints?after=" + (last - 1)).text().lines())
        .hasSize(1);
    service.nobody().get("/api/v1/ledger").assertStatus(401);
  }

  @Test
  void anyColumnChanged() throws IOException {
    for (String change :
        List.of(
            "body = concat(body, ' ')",
            "recorded_at = recorded_at + 1",
            "kind = 'ticket'",
            "hash = 'x'")) {
      db.sql("update ledger set " + change + " where seq = ?").param(decision).update();
      assertFault(kept, Kind.CHANGED, decision);
      undo();
    }
  }

  @Test
  void aChangedRowGivesNoEvidence() {
    db.sql("update ledger set body = concat(body, ' ') where seq = ?").param(decision).update();
    service
        .admin()
        .get("/api/v1/enrollments/" + decision + "/evidence")
        .assertProblem(409, "ledger-damaged");
  }

  @Test
  void aRowDropped() throws IOException {
    for (long seq : List.of(1L, earlierCheckpoint, decision)) {
      db.sql("delete from ledger where seq = ?").param(seq).update();
      assertFault(kept, Kind.DROPPED, seq);
      undo();
    }
  }

  @Test
  void twoRowsSwapped() throws IOException {
    for (long other : List.of(decision + 1, last)) {
      String move = "update ledger set seq = ? where seq = ?";
      db.sql(move).params(-1, decision).update();
      db.sql(move).params(decision, other).update();
      db.sql(move).params(other, -1).update();
      assertThat(assertFault(kept, Kind.REORDERED, decision).reason()).contains("as row " + other);
      undo();
    }
  }

  @Test
  void theTailCutShowsByTheLedgersOwnCheckpoint() throws IOException {
    db.sql("delete from ledger where seq > ?").param(decision).update();
    assertFault("", Kind.TAIL_CUT, decision + 1);
  }

  @Test
  void theTailCutBackToACheckpointShowsOnlyByOneThatWasKept() throws IOException {
    db.sql("delete from ledger where seq > ?").param(earlierCheckpoint).update();
    db.sql("delete from checkpoints where seq > ?").param(earlierCheckpoint).update();
    assertThat(faults("")).isEmpty();
    assertFault(kept, Kind.TAIL_CUT, earlierCheckpoint + 1);
  }

  @Test
  void aRewrittenChainIsNotSignedAgain() throws IOException {
    rewrite(decision, body -> body + " ");
    assertFault("", Kind.REWRITTEN, earlierCheckpoint + 1);
    db.sql("delete from checkpoints where seq >= ?").param(decision).update();
    assertThat(service.bean(Checkpoints.class).sign()).isEmpty();
    assertFault("", Kind.UNSIGNED, earlierCheckpoint + 1);
  }

  @Test
  void aRewrittenChainUnderAnotherKey() throws IOException {
    store(
        Checkpoint.sign(
            last, rewrite(decision, body -> body + " "), Instant.EPOCH, RandomSecrets.random(32)));
    assertThat(Ledgers.faults(Ledgers.export(service), new LedgerCheck(List.of()))).isEmpty();
    assertFault("", Kind.BAD_CHECKPOINT, earlierCheckpoint + 1);
  }

  @Test
  void aRewrittenChainUnderTheStolenKey() throws Exception {
    store(Ledgers.signWithKeyOf(service, last, rewrite(decision, body -> body + " ")));
    assertThat(faults("")).isEmpty();
    assertFault(kept, Kind.REWRITTEN, earlierCheckpoint + 1);
  }

  @Test
  void aCheckpointChanged() throws IOException {
    db.sql("update checkpoints set signed_at = signed_at + 1 where seq = ?").param(last).update();
    assertFault("", Kind.BAD_CHECKPOINT, earlierCheckpoint + 1);
  }

  @Test
  void evenTheStolenKeyCannotMakeAFalseRecordTrue() throws Exception {
    assertFalse(refusal, "\"verdict\":\"malformed-request\"", "\"verdict\":\"ok\"");
    assertFalse(refusal, "\"decision\":\"not-verified\"", "\"decision\":\"allowed\"");
    assertFalse(decision, "\"mode\":\"online\"", "\"mode\":\"offline\"");
    assertFalse(decision, "DNS:host", "DNS:bank");
    assertFalse(renewal, "\"first\":\\d+", "\"first\":" + decision);
    assertFalse(decision + 1, "\"enrollment\":\\d+", "\"enrollment\":" + refusal);
  }

  @Test
  void aCutExportShowsWhereverItIsCut() throws IOException {
    String export = Ledgers.export(service);
    for (int end :
        List.of(export.lastIndexOf("{\"end\""), export.length() - 3, export.length() - 900)) {
      assertThat(Ledgers.faults(export.substring(0, end), new LedgerCheck(List.of())))
          .extracting(Fault::kind)
          .containsExactly(Kind.BROKEN_EXPORT);
    }
  }

  @Test
  void manyRowsAreSignedWithoutBeingAskedFor() throws Exception {
    try (TestService busy = TestService.start("kegver.ledger.checkpoint-interval=1d")) {
      Checkpoints checkpoints = busy.bean(Checkpoints.class);
      long head = checkpoints.sign().orElseThrow().seq();
      busy.bean(Ledger.class)
          .run(
              writer ->
                  IntStream.range(0, 256)
                      .forEach(i -> writer.append(new LedgerAction.Backup("test"))));
      checkpoints.signIfDue();
      assertThat(checkpoints.covering(head + 256)).isPresent();

      busy.bean(Ledger.class).run(writer -> writer.append(new LedgerAction.Backup("test")));
      checkpoints.signIfDue();
      assertThat(checkpoints.covering(head + 257)).isEmpty();
      busy.clock().advance(Duration.ofDays(1));
      checkpoints.signIfDue();
      assertThat(checkpoints.covering(head + 257)).isPresent();
      Ledgers.assertSound(busy);
    }
  }

  private void assertFalse(long seq, String pattern, String replacement) throws Exception {
    store(
        Ledgers.signWithKeyOf(
            service, last, rewrite(seq, body -> body.replaceFirst(pattern, replacement))));
    // A later row that rests on the false one breaks a rule too.
    assertThat(faults(""))
        .filteredOn(fault -> fault.kind() != Kind.BROKEN_RULE || fault.row() <= seq)
        .extracting(fault -> fault.kind() + " " + fault.row())
        .containsExactly(Kind.FALSE_RECORD + " " + seq);
    undo();
  }

  /** Changes a row, and mends every hash from there on. Returns the last. */
  private static Bytes rewrite(long seq, UnaryOperator<String> change) {
    Ledger ledger = service.bean(Ledger.class);
    Bytes hash = Bytes.fromHex(ledger.row(seq - 1).orElseThrow().hash());
    for (Ledger.Row row : ledger.rowsAfter(seq - 1, 1000)) {
      LedgerEntry entry =
          row.entry().seq() == seq
              ? Ledgers.withBody(row.entry(), change.apply(row.entry().body()))
              : row.entry();
      hash = LedgerEntry.link(hash, entry.digest());
      db.sql("update ledger set body = ?, hash = ? where seq = ?")
          .params(entry.body(), hash.hex(), entry.seq())
          .update();
    }
    db.sql("update ledger_head set hash = ?").param(hash.hex()).update();
    return hash;
  }

  private static void store(Checkpoint forged) {
    db.sql(
            "update checkpoints set hash = ?, signed_at = 0, public_key = ?, signature = ? where seq = ?")
        .params(forged.hash().hex(), forged.key().hex(), forged.signature().hex(), forged.seq())
        .update();
  }

  private static List<Fault> faults(String checkpoints) throws IOException {
    return Ledgers.faults(
        Ledgers.export(service), Ledgers.anchors(Ledgers.keys(service), checkpoints));
  }

  private static Fault assertFault(String checkpoints, Kind kind, long row) throws IOException {
    List<Fault> faults = faults(checkpoints);
    assertThat(faults)
        .extracting(fault -> fault.kind() + " " + fault.row())
        .containsExactly(kind + " " + row);
    return faults.get(0);
  }
}
