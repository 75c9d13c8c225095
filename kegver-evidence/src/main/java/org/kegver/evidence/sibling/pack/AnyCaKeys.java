package org.kegver.evidence.sibling.pack;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.evidence.sibling.ledger.Granting;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.OutsideAllowance;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;

/**
 * The keys that the service verified for any CA. Each accounts for all certificates that fit it.
 */
final class AnyCaKeys {
  private record Verified(long seq, Receipt receipt, OutsideAllowance allowance) {}

  private final Map<Long, LedgerRow.PolicyVersion> policies = new HashMap<>();
  private final Map<String, String> profiles = new HashMap<>();
  private final Map<String, Verified> keys = new HashMap<>();
  private final Map<String, Instant> marked = new HashMap<>();
  private final Map<String, Instant> distrusted = new HashMap<>();

  void accept(LedgerRow row, LedgerEntry entry) {
    if (row instanceof LedgerRow.PolicyVersion policy) {
      policies.put(entry.seq(), policy);
    } else if (row instanceof Granting made) {
      made.profile().ifPresent(name -> profiles.put(made.requester(), name));
    } else if (row instanceof LedgerAction.MarkCompromised mark) {
      marked.putIfAbsent(mark.keyHash(), entry.time());
    } else if (row instanceof LedgerAction.DistrustParameters distrust) {
      distrusted.put(distrust.fingerprint(), distrust.from());
    } else if (row instanceof LedgerRow.Decision decision && isVerifiedKey(decision)) {
      verified(decision, entry.seq());
    }
  }

  static boolean isVerifiedKey(LedgerRow.Decision row) {
    return row.route().equals(LedgerRow.Decision.ANY_CA)
        && row.isAllowed()
        && row.receipt().isPresent();
  }

  /** The decision that the certificate fits. The caller checks its signature. */
  Optional<Long> decisionFor(Certificate certificate) {
    return find(certificate)
        .flatMap(
            key ->
                FormatException.orEmpty(
                    () -> {
                      key.allowance.check(certificate);
                      return key.seq;
                    }));
  }

  /** Whether it begins after its key was marked, which the service cannot prevent at another CA. */
  boolean followsMark(Certificate certificate) {
    return find(certificate).isPresent()
        && certificate
            .notBefore()
            .isAfter(marked.getOrDefault(certificate.key().hash().hex(), Instant.MAX));
  }

  boolean isDistrusted(Certificate certificate) {
    return find(certificate)
        .map(Verified::receipt)
        .filter(
            receipt ->
                !receipt
                    .verifiedAt()
                    .isBefore(
                        distrusted.getOrDefault(receipt.parametersFingerprint(), Instant.MAX)))
        .isPresent();
  }

  private Optional<Verified> find(Certificate certificate) {
    return Optional.ofNullable(keys.get(certificate.key().hash().hex()));
  }

  /** The check of records reports a decision that cannot be read. */
  private void verified(LedgerRow.Decision row, long seq) {
    Optional<String> profile = Optional.ofNullable(profiles.get(row.requester()));
    Optional.ofNullable(policies.get(row.policy()))
        .flatMap(
            policy -> FormatException.orEmpty(() -> new OutsideAllowance(row, policy, profile)))
        .map(
            allowance ->
                new Verified(seq, Receipt.read(row.receipt().orElseThrow().toArray()), allowance))
        .ifPresent(key -> keys.put(row.report().keyHash().orElse(""), key));
  }
}
