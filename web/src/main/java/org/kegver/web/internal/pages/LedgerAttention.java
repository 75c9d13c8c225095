package org.kegver.web.internal.pages;

import java.util.List;
import java.util.Optional;
import org.kegver.web.internal.ledger.ComparisonSchedule;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.stereotype.Component;

/** The overview's warnings about a database that may not be what the ledger says. */
@Component
record LedgerAttention(Ledger ledger, ComparisonSchedule comparisons) {
  List<Attention> items() {
    Optional<String> stop = ledger.stop();
    if (stop.isPresent()) {
      return List.of(
          new Attention(
              "bad",
              "The database differs from the ledger",
              "Nothing is issued, and these pages cannot be relied on, until the operator has rebuilt the tables. "
                  + stop.orElseThrow(),
              ""));
    }
    if (comparisons.hasFailed()) {
      return List.of(
          new Attention(
              "bad",
              "The database could not be compared with the ledger",
              "The service's log has the error. It tries again each minute.",
              ""));
    }
    return comparisons.finished().isPresent()
        ? List.of()
        : List.of(
            new Attention(
                "note",
                "The database is being compared with the ledger",
                "The service does this after each start, and goes on issuing meanwhile.",
                ""));
  }
}
