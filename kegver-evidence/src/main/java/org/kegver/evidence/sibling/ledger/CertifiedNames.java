package org.kegver.evidence.sibling.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.evidence.internal.compact.EncodedNames;
import org.kegver.evidence.internal.compact.HashIndex;

/** The names in each certificate so far, found by the certificate, its key or its enrollment. */
final class CertifiedNames {
  private final List<EncodedNames> names = new ArrayList<>();
  private final HashIndex byHash = new HashIndex();
  private final HashIndex byEnrollment = new HashIndex();

  void add(LedgerRow.Issued row, String keyHash, EncodedNames certified) {
    byHash.put(keyHash, names.size());
    byHash.put(row.certificate().sha256().hex(), names.size());
    byEnrollment.put(Long.toString(row.enrollment()), names.size());
    names.add(certified);
  }

  /** A key has the names of its newest certificate. */
  @Nullable EncodedNames of(String certificateOrKeyHash) {
    return at(byHash.get(certificateOrKeyHash));
  }

  Optional<EncodedNames> ofEnrollment(long seq) {
    return Optional.ofNullable(at(byEnrollment.get(Long.toString(seq))));
  }

  private @Nullable EncodedNames at(int place) {
    return place == HashIndex.ABSENT ? null : names.get(place);
  }
}
