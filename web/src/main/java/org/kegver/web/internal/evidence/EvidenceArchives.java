package org.kegver.web.internal.evidence;

import static org.kegver.sibling.base.FormatException.require;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.ledger.Checkpoints;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Makes the archive that shows, offline and years later, how one enrollment went. */
@Component
public record EvidenceArchives(
    Ledger ledger,
    Checkpoints checkpoints,
    Decisions decisions,
    KeyHistory keys,
    ParameterSets sets,
    JdbcClient db,
    Clock clock) {
  private static final int PAGE = 100;

  /** Keeps the archive within its reader's size limit. Checkpoints are normally much closer. */
  private static final int MAX_DIGESTS = 80_000;

  /**
   * The zip file. A {@link Refusal} if there is no such enrollment, or its rows fail their proof.
   */
  public byte[] archive(long enrollment) {
    return archive(decisions.get(enrollment));
  }

  private byte[] archive(EnrollmentRow row) {
    try {
      List<LedgerEntry.Proof> proofs = new ArrayList<>();
      long room = MAX_DIGESTS;
      for (long seq : rowsOf(row)) {
        Optional<Checkpoint> checkpoint =
            checkpoints
                .covering(seq)
                .or(() -> checkpoints.sign().flatMap(signed -> checkpoints.covering(seq)));
        require(checkpoint.isPresent(), "no checkpoint covers row " + seq);
        room -= checkpoint.orElseThrow().seq() - seq;
        require(room >= 0, "the checkpoints near row " + seq + " are missing");
        proofs.add(prove(seq, checkpoint.orElseThrow()));
      }
      return EvidenceArchive.write(row.seq(), proofs, clock.instant());
    } catch (FormatException e) {
      throw new Refusal(
          HttpStatus.CONFLICT,
          "ledger-damaged",
          "The ledger does not prove this enrollment: "
              + e.getMessage()
              + ". Run kegver ledger verify.");
    }
  }

  /**
   * The archive as an answer, with the certificate of the given ledger row if there are several.
   */
  public ResponseEntity<byte[]> download(long enrollment, Optional<Long> certificate) {
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType("application/zip"))
        .header(
            HttpHeaders.CONTENT_DISPOSITION,
            "attachment; filename=\"evidence-" + enrollment + ".zip\"")
        .body(archive(decisions.withChosenCertificate(decisions.get(enrollment), certificate)));
  }

  private Set<Long> rowsOf(EnrollmentRow row) throws FormatException {
    Set<Long> rows = new TreeSet<>();
    LedgerRow.Decision decision = addDecision(row.seq(), rows);
    if (decision.isRenewal()) {
      addDecision(decision.first().orElseThrow(), rows);
    }
    row.certificate().ifPresent(issued -> rows.add(issued.seq()));
    row.keyHash().flatMap(keys::markedIn).ifPresent(rows::add);
    row.origin()
        .flatMap(
            origin ->
                sets.find(origin.parameters()).filter(set -> !set.isTrustedAt(origin.verifiedAt())))
        .flatMap(this::distrustOf)
        .ifPresent(rows::add);
    return rows;
  }

  private LedgerRow.Decision addDecision(long seq, Set<Long> rows) throws FormatException {
    LedgerRow.Decision decision = row(seq).entry().readAs(LedgerRow.Decision.class);
    rows.add(seq);
    rows.add(decision.policy());
    decision.parameters().flatMap(sets::find).ifPresent(set -> rows.add(set.seq()));
    return decision;
  }

  /**
   * Finds the row that distrusted the set. Such rows are rare, so they have no index. The text of a
   * reason cannot match the pattern, since its quotes are escaped.
   */
  private Optional<Long> distrustOf(ParameterSets.Stored set) {
    return db.sql(
            "select seq from ledger where seq > ? and kind = 'action' and body like ? order by seq desc limit 1")
        .params(
            set.seq(),
            "%\"action\":\"distrust-parameters\",\"fingerprint\":\""
                + set.parameters().fingerprint()
                + "\"%")
        .query(Long.class)
        .optional();
  }

  private LedgerEntry.Proof prove(long seq, Checkpoint checkpoint) throws FormatException {
    String before = seq == 1 ? LedgerEntry.GENESIS.hex() : row(seq - 1).hash();
    require(before.matches("[0-9a-f]{64}"), "the hash of row " + (seq - 1) + " is damaged");
    List<Bytes> digests = new ArrayList<>();
    for (long at = seq; at < checkpoint.seq(); at += PAGE) {
      ledger
          .rowsAfter(at, (int) Math.min(PAGE, checkpoint.seq() - at))
          .forEach(later -> digests.add(later.entry().digest()));
    }
    return new LedgerEntry.Proof(row(seq).entry(), Bytes.fromHex(before), digests, checkpoint);
  }

  private Ledger.Row row(long seq) throws FormatException {
    return ledger.row(seq).orElseThrow(() -> new FormatException("row " + seq + " is missing"));
  }
}
