package org.kegver.web.internal.tables;

import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.enroll.EnrollmentRow;

/** A certificate that a row adds to the ledger, whichever way it came, and its enrollment. */
record RecordedCertificate(EnrollmentRow enrollment, Certificate certificate) {
  static Optional<RecordedCertificate> of(Sql sql, LedgerRow row) throws FormatException {
    if (row instanceof LedgerRow.Issued issued) {
      return Optional.of(
          new RecordedCertificate(
              sql.enrollment(issued.enrollment()), Certificate.decode(issued.certificate())));
    }
    return Optional.empty();
  }

  /** A subject that we cannot read must not keep another CA's certificate out of the counts. */
  List<String> altNames() {
    try {
      return AltName.texts(Names.of(certificate).altNames());
    } catch (FormatException unreadable) {
      return List.of();
    }
  }
}
