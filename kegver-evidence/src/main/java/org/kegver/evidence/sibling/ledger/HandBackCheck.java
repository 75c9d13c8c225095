package org.kegver.evidence.sibling.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;

/** The part of {@link RuleCheck} that holds a handed-back certificate to its decision. */
final class HandBackCheck {
  private final Map<Long, OutsideAllowance> allowances = new HashMap<>();

  void decision(
      long seq,
      LedgerRow.Decision row,
      LedgerRow.@Nullable PolicyVersion policy,
      Optional<String> profile)
      throws FormatException {
    if (row.takesCertificatesBack() && policy != null) {
      allowances.put(seq, new OutsideAllowance(row, policy, profile));
    }
  }

  /** Such a certificate grants nothing, so no other rule learns of it. */
  void certificate(LedgerRow.Issued row) throws FormatException {
    OutsideAllowance allowance = allowances.get(row.enrollment());
    if (allowance == null) {
      throw new FormatException("its enrollment was not left to another CA");
    }
    allowance.check(Certificate.decode(row.certificate()));
  }
}
