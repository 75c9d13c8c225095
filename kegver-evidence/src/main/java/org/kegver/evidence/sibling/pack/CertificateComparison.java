package org.kegver.evidence.sibling.pack;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.kegver.evidence.internal.compact.EncodedNames;
import org.kegver.evidence.internal.compact.HashIndex;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;

/**
 * Compares a pack's certificates with the CA's export, by their exact bytes. Whoever signs a
 * certificate chooses its dates, so every one that is valid during the period must be accounted
 * for.
 */
final class CertificateComparison {
  /** How far the start of a certificate may lie from the decision that allowed it. */
  private static final Duration BACKDATING = Duration.ofDays(2);

  /** How far from the period's edge a certificate may belong to a hidden hand-over. */
  private static final Duration EDGE = Duration.ofHours(1);

  /** An allowed decision with no certificate in the ledger. It accounts for one of the export. */
  private record Permit(
      long seq, Instant time, Optional<Bytes> receipt, Optional<EncodedNames> names) {}

  /** The time whose rows a restore may have lost. */
  private record LostStretch(long restore, Instant from, Instant to) {}

  private final PackFile pack;
  private final AuditOutcome outcome;
  private final Map<String, List<Permit>> permits = new LinkedHashMap<>();

  /** For each certificate, its row, or that of its permit. */
  private final HashIndex rows = new HashIndex();

  /** For each key, 1 if only the service has had it certified. */
  private final HashIndex ownKeys = new HashIndex();

  private final List<LostStretch> lost = new ArrayList<>();
  private final BitSet expected = new BitSet();
  private final BitSet refusedByIssuer = new BitSet();
  private final Set<Long> certified = new HashSet<>();
  private final AnyCaKeys anyCa;
  private long outside;
  private long withoutReceipt;
  private long permitted;

  CertificateComparison(PackFile pack, AuditOutcome outcome, AnyCaKeys anyCa) {
    this.anyCa = anyCa;
    this.pack = pack;
    this.outcome = outcome;
  }

  void allowed(Decision row, long seq, Instant time) throws FormatException {
    String key = row.keyHash().map(Bytes::hex).orElse("");
    if (row.isHandedOver() || row.takesCertificatesBack()) {
      ownKeys.put(key, 0);
    }
    if (pack.period.contains(time)) {
      // The gate leaves names to its CA.
      Optional<EncodedNames> names =
          Request.tryRead(row.requestFile())
              .filter(request -> row.imported().isEmpty())
              .map(EncodedNames::of);
      permits
          .computeIfAbsent(key, absent -> new ArrayList<>(1))
          .add(new Permit(seq, time, row.receipt().map(Bytes::sha256), names));
    }
  }

  void issued(LedgerRow.Issued row, Certificate certificate, long seq) {
    String key = certificate.key().hash().hex();
    withdraw(key, row.enrollment());
    if (pack.manifest.covers(seq) || pack.period.contains(certificate.notBefore())) {
      certified.add(row.enrollment());
    }
    if (!ownKeys.has(key)) {
      ownKeys.put(key, row.issuer().equals(Decision.IMPORT) || row.wasHandedBack() ? 0 : 1);
    }
    String hash = row.certificate().sha256().hex();
    if (!rows.has(hash)) {
      rows.put(hash, Math.toIntExact(seq));
      expected.set(Math.toIntExact(seq), pack.period.contains(certificate.notBefore()));
    }
  }

  void notIssued(LedgerRow.NotIssued row) {
    // The permit stays, since a CA that reports a refusal may still have issued.
    if (row.enrollment() > 0 && row.enrollment() <= pack.manifest.last()) {
      refusedByIssuer.set(Math.toIntExact(row.enrollment()));
    }
  }

  void restored(long seq, Instant lastKept, Instant time) {
    lost.add(new LostStretch(seq, lastKept.minus(EDGE), time));
  }

  void revokedLost(Certificate certificate, long seq) {
    String hash = certificate.encoded().sha256().hex();
    if (!rows.has(hash)) {
      rows.put(hash, Math.toIntExact(seq));
    }
  }

  /** Takes a certificate of the export, after all rows. */
  void exported(Certificate certificate, List<Certificate> cas, Instant ledgerBegan) {
    int row = rows.get(certificate.encoded().sha256().hex());
    boolean fitsKey = fitsVerifiedKey(certificate, cas);
    if (row != HashIndex.ABSENT) {
      expected.clear(row);
    } else if (!fitsKey && !usePermit(certificate, cas)) {
      if (!pack.period.overlaps(certificate)
          || cas.stream().anyMatch(ca -> ca.encoded().equals(certificate.encoded()))) {
        outside++;
        return;
      }
      unknown(certificate, ledgerBegan);
    }
    outcome.compared++;
  }

  /** The decisions whose key got a certificate in the period, whenever they were made. */
  Set<Long> certified() {
    return certified;
  }

  void finish() {
    expected.stream()
        .forEach(
            seq ->
                outcome.fail(
                    "not-in-export", "The CA's export lacks the certificate of row " + seq + "."));
    permits.values().stream()
        .flatMap(List::stream)
        .forEach(
            permit ->
                outcome.notice(
                    "no-certificate",
                    "Row "
                        + permit.seq
                        + " allowed a certificate that "
                        + (refusedByIssuer.get(Math.toIntExact(permit.seq))
                            ? "the CA then refused."
                            : "neither the ledger nor the export has.")));
    outcome.facts.put(
        "Not compared, as a CA's own or not valid during the period",
        Text.count(outside, "certificate"));
    outcome.onTrust.add(
        "That the export is the CA's own, and complete. A certificate that is in neither the export nor the ledger goes unnoticed.");
    if (withoutReceipt > 0) {
      outcome.onTrust.add(
          "That the CA knew of the verification, for "
              + Text.count(withoutReceipt, "certificate")
              + " with no Receipt. Each is accepted by its key, names and dates.");
      outcome.facts.put(
          "Accepted by key, names and dates, with no Receipt",
          Text.count(withoutReceipt, "certificate"));
    }
    if (permitted > 0) {
      outcome.onTrust.add(
          "That the CA issued exactly what was allowed in "
              + Text.count(permitted, "enrollment")
              + " whose certificate the ledger never saw. Each was matched with one certificate, by its key, Receipt and date.");
    }
  }

  private boolean fitsVerifiedKey(Certificate certificate, List<Certificate> cas) {
    Optional<Long> decision =
        anyCa.decisionFor(certificate).filter(seq -> certificate.isIssuedByOneOf(cas));
    decision.ifPresent(seq -> withdraw(certificate.key().hash().hex(), seq));
    if (decision.isEmpty() || !pack.period.overlaps(certificate)) {
      return false;
    }
    withoutReceipt++;
    if (pack.period.contains(certificate.notBefore())) {
      certified.add(decision.orElseThrow());
    }
    String what = "The certificate with the serial " + certificate.serialHex();
    if (anyCa.followsMark(certificate)) {
      outcome.fail("compromised-key", what + " begins after its key was marked as compromised.");
    }
    if (anyCa.isDistrusted(certificate) && pack.period.contains(certificate.notBefore())) {
      outcome.fail("distrusted-key", what + " has a key whose parameters are distrusted.");
    }
    return true;
  }

  private boolean usePermit(Certificate certificate, List<Certificate> cas) {
    String key = certificate.key().hash().hex();
    Optional<Permit> permit =
        permits.getOrDefault(key, List.of()).stream()
            .filter(open -> FormatException.orEmpty(() -> fits(open, certificate)).orElse(false))
            .min(Comparator.comparing(open -> distance(open, certificate)))
            .filter(open -> certificate.isIssuedByOneOf(cas));
    permit.ifPresent(
        used -> {
          withdraw(key, used.seq);
          rows.put(certificate.encoded().sha256().hex(), Math.toIntExact(used.seq));
          permitted++;
        });
    return permit.isPresent();
  }

  private static boolean fits(Permit permit, Certificate certificate) throws FormatException {
    Optional<Bytes> receipt = certificate.extensions().receipt().map(Bytes::sha256);
    return distance(permit, certificate).compareTo(BACKDATING) <= 0
        && (receipt.isEmpty() || receipt.equals(permit.receipt))
        && (permit.names.isEmpty()
            || (permit.names.orElseThrow().cover(certificate) && !certificate.extensions().isCa()));
  }

  private static Duration distance(Permit permit, Certificate certificate) {
    return Duration.between(permit.time, certificate.notBefore()).abs();
  }

  private void withdraw(String key, long seq) {
    List<Permit> open = permits.get(key);
    if (open != null && open.removeIf(permit -> permit.seq == seq) && open.isEmpty()) {
      permits.remove(key);
    }
  }

  private void unknown(Certificate certificate, Instant ledgerBegan) {
    Instant begins = certificate.notBefore();
    String what =
        "the certificate with the serial "
            + certificate.serialHex()
            + ", valid from "
            + begins
            + " to "
            + certificate.notAfter();
    boolean hasReceipt =
        FormatException.orEmpty(() -> certificate.extensions().receipt().isPresent()).orElse(true);
    boolean mayBeOfAnotherPeriod =
        (pack.manifest.handedOverBefore() && begins.isBefore(pack.period.start().plus(EDGE)))
            || (pack.manifest.handedOverAfter() && begins.isAfter(pack.period.end().minus(EDGE)))
            || (!hasReceipt
                && begins.isBefore(ledgerBegan)
                && begins.isBefore(pack.period.start()));
    if (mayBeOfAnotherPeriod && ownKeys.get(certificate.key().hash().hex()) != 1) {
      outcome.notice(
          "other-period",
          "The pack cannot judge "
              + what
              + ". It is older than the ledger, or another period may have allowed it.");
    } else {
      // A forger can date a certificate into a lost stretch, so that excuses none.
      lost.stream()
          .filter(stretch -> !begins.isBefore(stretch.from) && begins.isBefore(stretch.to))
          .findFirst()
          .ifPresentOrElse(
              stretch ->
                  outcome.fail(
                      "lost-in-restore",
                      "The ledger lacks "
                          + what
                          + ". The restore of row "
                          + stretch.restore
                          + " may have lost its enrollment. Only an export or an evidence archive from before that restore can show that the service issued it."),
              () ->
                  outcome.fail(
                      "not-in-ledger", "The ledger never issued or allowed " + what + "."));
      if (pack.period.contains(begins)) {
        outcome.month(begins).unverified++;
      }
    }
  }
}
