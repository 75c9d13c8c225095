package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.Parameters;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.LedgerRow.Issued;
import org.kegver.evidence.sibling.ledger.LedgerRow.ParameterSet;
import org.kegver.evidence.sibling.ledger.LedgerRow.PolicyVersion;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;

/**
 * Checks the content of correctly linked rows: each request must get the recorded verdict, and each
 * renewal and certificate must be for a key that was allowed.
 */
final class RecordCheck {
  final Map<String, Parameters> parameters = new LinkedHashMap<>();
  long requests;

  private final Map<Long, PolicyVersion> policies = new HashMap<>();
  private final AllowedKeys allowed = new AllowedKeys();
  private final RuleCheck rules = new RuleCheck(policies);

  /** A row that is false is reported as that, whatever rule it breaks too. */
  Supplier<Optional<Fault>> accept(LedgerEntry entry, boolean judged) {
    long seq = entry.seq();
    try {
      Optional<LedgerRow> row = entry.row();
      if (row.isEmpty()) {
        return Optional::empty;
      }
      Supplier<Optional<Fault>> record = record(row.orElseThrow(), seq, judged);
      Optional<Fault> broken = rules.accept(entry, row.orElseThrow(), judged);
      return () -> record.get().or(() -> broken);
    } catch (FormatException e) {
      return () -> Optional.of(fault(seq, e.getMessage()));
    }
  }

  private Supplier<Optional<Fault>> record(LedgerRow row, long seq, boolean judged)
      throws FormatException {
    if (row instanceof ParameterSet set) {
      parameters.put(set.fingerprint(), set.parameters());
      // The set is kept first, so that false statements do not make its enrollments false too.
      set.checkedStatements();
    } else if (row instanceof PolicyVersion policy) {
      policies.put(seq, policy);
    } else if (row instanceof Issued issued && judged) {
      certificate(issued);
    }
    return row instanceof Decision decision ? decision(decision, seq) : Optional::empty;
  }

  private Supplier<Optional<Fault>> decision(Decision decision, long seq) throws FormatException {
    PolicyVersion policy = policies.get(decision.policy());
    if (policy == null) {
      throw new FormatException("it names a policy that is in no earlier row");
    }
    if (decision.isAllowed()) {
      Optional<Bytes> key = decision.keyHash();
      key.ifPresent(hash -> allowed.add(seq, hash, decision.receipt()));
      long first = decision.first().orElse(seq);
      require(
          !decision.isRenewal()
              || (key.isPresent()
                  && first < seq
                  && allowed.has(first, key.orElseThrow(), decision.receipt())),
          "it renews a key that the decision which it names did not allow with this Receipt");
    }
    requests += decision.request().isPresent() ? 1 : 0;
    List<Parameters> known = List.copyOf(parameters.values());
    return () -> {
      try {
        return decision
            .verifyAgain(known, policy)
            .contradiction()
            .map(clause -> fault(seq, clause));
      } catch (FormatException e) {
        return Optional.of(fault(seq, e.getMessage()));
      }
    };
  }

  private void certificate(Issued issued) throws FormatException {
    Certificate certificate = Certificate.decode(issued.certificate());
    require(
        allowed.has(
            issued.enrollment(), certificate.key().hash(), certificate.extensions().receipt()),
        "its certificate has a key or a Receipt that its enrollment did not allow");
  }

  private static Fault fault(long seq, String clause) {
    return new Fault(Fault.Kind.FALSE_RECORD, seq, "Row " + seq + " is false: " + clause + ".");
  }
}
