package org.kegver.web.internal.evidence;

import java.util.Optional;
import org.kegver.sibling.base.Json;

/** What became of one record or certificate. */
record ImportResult(String outcome, Optional<Long> enrollment, String reason) {
  static ImportResult known(long seq) {
    return new ImportResult("known", Optional.of(seq), "It is in the ledger already.");
  }

  static ImportResult skipped(String reason) {
    return new ImportResult("skipped", Optional.empty(), reason);
  }

  Json json() {
    return new Json().put("outcome", outcome).put("enrollment", enrollment).put("reason", reason);
  }
}
