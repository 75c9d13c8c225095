package org.kegver.evidence.sibling.pack;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.kegver.Parameters;
import org.kegver.Receipt;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;
import org.kegver.sibling.setup.Testimony;
import org.kegver.sibling.setup.Witnesses;

/** Tells which enrollments of a period rest on a pinned witness, and which on the CA's word. */
final class WitnessAudit {
  /** The period's enrollments under one set of parameters. */
  private static final class Enrollments {
    final LongStream.Builder rsaRows = LongStream.builder();
    long ec;
    long firstRow = Long.MAX_VALUE;
    long lastRow;
  }

  private record Enrollment(long seq, String set, boolean isEc) {}

  private final List<Enrollment> ofOtherPeriods = new ArrayList<>();
  private final Map<String, Enrollments> bySet = new LinkedHashMap<>();
  private final Map<String, String> invalidStatements = new HashMap<>();
  private Witnesses witnesses;

  WitnessAudit(Witnesses witnesses) {
    this.witnesses = witnesses;
  }

  void parameters(LedgerRow.ParameterSet row) {
    if (witnesses.arePinned()) {
      try {
        witnesses = witnesses.with(row.checkedStatements());
      } catch (FormatException e) {
        invalidStatements.put(row.fingerprint(), e.getMessage());
      }
    }
  }

  /** Notes an allowed key or renewal. One of another period counts only if it is certified now. */
  void enrollment(LedgerRow.Decision row, long seq, Receipt receipt, boolean ofPeriod) {
    if (!witnesses.arePinned()) {
      return;
    }
    // The recorded key type is only the CA's word, so a key counts as RSA unless its request is EC.
    boolean isEc =
        Request.tryRead(row.requestFile()).map(Request::key).orElse(null) instanceof SubjectKey.Ec;
    Enrollment one = new Enrollment(seq, receipt.parametersFingerprint(), isEc);
    if (ofPeriod) {
      count(one);
    } else {
      ofOtherPeriods.add(one);
    }
  }

  /** Takes the rows of the decisions whose key got a certificate in the period. */
  void finish(List<Parameters> published, Set<Long> certified, AuditOutcome outcome) {
    ofOtherPeriods.stream().filter(one -> certified.contains(one.seq())).forEach(this::count);
    bySet.forEach((set, under) -> outcome.setups.add(judge(set, under, published, outcome)));
  }

  private void count(Enrollment one) {
    Enrollments under = bySet.computeIfAbsent(one.set(), first -> new Enrollments());
    under.firstRow = Math.min(under.firstRow, one.seq());
    under.lastRow = Math.max(under.lastRow, one.seq());
    if (one.isEc()) {
      under.ec++;
    } else {
      under.rsaRows.add(one.seq());
    }
  }

  private AuditOutcome.SetupFinding judge(
      String set, Enrollments under, List<Parameters> published, AuditOutcome outcome) {
    long[] rsa = under.rsaRows.build().toArray();
    Optional<Testimony> testimony = Optional.empty();
    String finding;
    try {
      FormatException.require(
          !invalidStatements.containsKey(set), invalidStatements.getOrDefault(set, ""));
      boolean hasTrapdoor =
          published.stream().anyMatch(one -> one.fingerprint().equals(set) && one.hasTrapdoor());
      testimony = Optional.of(witnesses.testimony(set, hasTrapdoor));
      finding = testimony.orElseThrow().summary();
    } catch (FormatException e) {
      finding =
          "They are NOT WITNESSED: "
              + e.getMessage()
              + ". Their RSA keys rest on the CA's word; EC keys do not depend on the trapdoor.";
      for (long row : rsa) {
        outcome.fail(
            "not-witnessed",
            "The RSA key of row %s rests on the CA's word that the trapdoor of the parameters %s is gone."
                .formatted(row, set));
      }
    }
    String summary =
        "The parameters %s have %s and %s in rows %s to %s. %s"
            .formatted(
                set,
                Text.count(rsa.length, "RSA enrollment"),
                Text.count(under.ec, "EC enrollment"),
                under.firstRow,
                under.lastRow,
                finding);
    return new AuditOutcome.SetupFinding(set, testimony, rsa.length, under.ec, summary);
  }
}
