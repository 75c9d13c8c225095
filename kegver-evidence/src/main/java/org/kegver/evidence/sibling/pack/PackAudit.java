package org.kegver.evidence.sibling.pack;

import java.io.IOException;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Receipt;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.Witnesses;

/**
 * Audits a pack offline. Call {@link #keep} for each checkpoint, then {@link #follow}, then {@link
 * #compare} for each certificate of the CA's export, and last {@link #finish}, all on one thread.
 */
public final class PackAudit {
  /** A start writes only a few rows before it accepts a restore. */
  private static final int RECENT_ROWS = 32;

  private final PackFile pack;
  private final List<Certificate> cas;
  private final PackChain chain;
  private final LedgerCheck records = new LedgerCheck(List.of());
  private final AnyCaKeys anyCa = new AnyCaKeys();
  private final AuditOutcome outcome;
  private final CertificateComparison comparison;
  private final ReceiptParameters receipts = new ReceiptParameters();
  private final TreeMap<Long, Instant> recentTimes = new TreeMap<>();
  private final BitSet revoked = new BitSet();
  private WitnessAudit setups = new WitnessAudit(Witnesses.NONE);
  private Instant ledgerBegan = Instant.MAX;
  private boolean afterStatements;
  private boolean linked;
  private boolean hasExport;
  private boolean hasImports;

  /** Throws an {@link InputException} unless one of the keys signed the pack. */
  public PackAudit(PackFile pack, List<Bytes> ledgerKeys, List<Certificate> cas) {
    if (!ledgerKeys.contains(pack.signature.key())) {
      throw new InputException(
          "the pack is signed by another key than the ledger key that was given");
    }
    this.pack = pack;
    this.cas = List.copyOf(cas);
    this.chain = new PackChain(pack, List.copyOf(ledgerKeys));
    this.outcome = new AuditOutcome(pack.period);
    this.comparison = new CertificateComparison(pack, outcome, anyCa);
  }

  /** Requires a witness for the parameters of each RSA key. Call it before {@link #follow}. */
  public void pin(Witnesses witnesses) {
    setups = new WitnessAudit(witnesses);
    outcome.hasWitnesses = witnesses.arePinned();
  }

  /** Adds a checkpoint that was kept outside the service. */
  public void keep(Checkpoint checkpoint) throws FormatException {
    chain.keep(checkpoint);
  }

  /**
   * Checks the chain and the rules. Any thread may run a piece of {@code work}, which does the
   * costly part, but what it returns must run on this one.
   */
  public void follow(Consumer<Supplier<Runnable>> work) throws IOException {
    try {
      chain.follow(entry -> row(entry, work));
      linked = true;
    } catch (FormatException e) {
      outcome.fail(
          "broken-chain",
          "The chain fails near row "
              + chain.rows
              + ": "
              + e.getMessage()
              + ". The rest was not checked."
              + chain.restoreAdvice());
    }
  }

  public void compare(Certificate exported) {
    hasExport = true;
    if (linked) {
      comparison.exported(exported, cas, ledgerBegan);
    }
  }

  /** Notes a part of the export that should have been a certificate. */
  public void unreadable(long line) {
    hasExport = true;
    outcome.fail(
        "unreadable",
        "A file of the export cannot be read at line "
            + line
            + ", so the comparison is incomplete.");
  }

  /** Takes the parameters that the CA published, or none to take the pack's on trust. */
  public AuditOutcome finish(List<Parameters> published) {
    outcome.finished = linked;
    outcome.requests = records.requests();
    outcome.facts.put(
        "Pack",
        "signed at " + pack.signature.time() + " by the ledger key " + pack.signature.key().hex());
    outcome.facts.put(
        "Rows",
        linked
            ? pack.rows() + " of " + chain.rows + ", with the hash " + chain.hash.hex()
            : "not counted, as the check of the chain stopped near row " + chain.rows);
    outcome.facts.put(
        "CA certificates (SHA-256)",
        String.join(", ", cas.stream().map(ca -> ca.encoded().sha256().hex()).toList()));
    outcome.facts.put("Parameters", String.join(", ", records.fingerprints()));
    receipts.finish(published, outcome);
    if (!hasExport) {
      outcome.onTrust.add(
          "That the CA signed nothing outside the service: no export of its certificates was given.");
    } else if (linked) {
      comparison.finish();
    }
    if (pack.signature.time().isBefore(pack.period.end())) {
      outcome.onTrust.add(
          "The rest of the period. The pack ends at "
              + pack.signature.time()
              + ", so a later certificate counts as not in the ledger.");
    }
    if (linked) {
      outcome.onTrust.addAll(chain.onTrust());
      setups.finish(published, comparison.certified(), outcome);
    }
    if (pack.rows() < chain.rows) {
      outcome.onTrust.add(
          "That the rows of other periods hide no mark, distrust or disabled requester, and no earlier use of a code, attempt, binding or key. Only `kegver ledger verify` on a whole export sees them all.");
    }
    if (published.isEmpty()) {
      outcome.onTrust.add(
          "That the pack's parameters are those that the CA published. Pin them with --params.");
    }
    if (hasImports) {
      outcome.onTrust.add(
          "The times and decisions of imported records, which no chain protected before their import.");
    }
    return outcome;
  }

  private void row(LedgerEntry entry, Consumer<Supplier<Runnable>> work) {
    ledgerBegan = entry.time().isBefore(ledgerBegan) ? entry.time() : ledgerBegan;
    recentTimes.put(entry.seq(), entry.time());
    if (recentTimes.size() > RECENT_ROWS) {
      recentTimes.pollFirstEntry();
    }
    // The check of records reports a row that cannot be read.
    Optional<LedgerRow> read = FormatException.orEmpty(entry::row).flatMap(row -> row);
    LedgerRow row = read.orElse(null);
    boolean judged =
        pack.manifest.covers(entry.seq())
            || (row instanceof LedgerRow.Issued issued
                && pack.manifest.covers(issued.enrollment()));
    Supplier<Optional<LedgerCheck.Fault>> check =
        judged ? records.checkRecord(entry) : records.noteRecord(entry);
    Consumer<Boolean> count =
        row instanceof Decision decision ? decision(decision, entry) : sound -> {};
    work.accept(
        () -> {
          Optional<LedgerCheck.Fault> fault = check.get();
          return () -> {
            fault.ifPresent(found -> outcome.fail(found.kind().toString(), found.reason()));
            count.accept(
                fault
                    .filter(found -> found.kind() == LedgerCheck.Fault.Kind.FALSE_RECORD)
                    .isEmpty());
          };
        });
    if (row instanceof LedgerRow.Issued issued) {
      FormatException.orEmpty(() -> Certificate.decode(issued.certificate()))
          .ifPresent(certificate -> certificate(issued, certificate, entry.seq(), work));
    } else if (row instanceof LedgerRow.NotIssued refused) {
      comparison.notIssued(refused);
    } else if (row instanceof LedgerRow.ParameterSet set) {
      parameters(set, entry);
    }
    read.ifPresent(found -> anyCa.accept(found, entry));
    read.ifPresent(found -> event(found, entry));
  }

  /** A CA that hides its return to self-made parameters records no reason, so none is needed. */
  private void parameters(LedgerRow.ParameterSet set, LedgerEntry entry) {
    setups.parameters(set);
    if (set.auditOnly()) {
      return;
    }
    boolean isAlone = set.statements().isEmpty();
    boolean hasReason = set.madeAloneBecause().isPresent();
    if (isAlone && (afterStatements || hasReason) && pack.manifest.covers(entry.seq())) {
      String clause = "follows a joint setup with parameters that the CA made alone";
      notice("made-alone", entry, hasReason ? clause : clause + ", and gives no reason");
    }
    afterStatements = !isAlone;
  }

  /** Returns what counts the decision, once it is known whether its request bears it out. */
  private Consumer<Boolean> decision(Decision row, LedgerEntry entry) {
    Instant time = row.decidedAt(entry.time());
    Optional<Receipt> receipt;
    try {
      receipt = row.receipt().map(Bytes::toArray).map(Receipt::read);
      if (row.isAllowed()) {
        comparison.allowed(row, entry.seq(), time);
      }
    } catch (FormatException | InputException leftToTheCheckOfRecords) {
      return sound -> {};
    }
    if (!pack.period.contains(time)) {
      // An import may be dated into a period whose audit is over, so its row's place counts too.
      boolean recordedNow = pack.manifest.covers(entry.seq());
      return sound ->
          receipt
              .filter(earned -> sound && row.isAllowed())
              .ifPresent(earned -> setups.enrollment(row, entry.seq(), earned, recordedNow));
    }
    hasImports |= row.imported().isPresent();
    AuditOutcome.MonthCounts month = outcome.month(time);
    if (row.flagged()) {
      boolean fallback = row.withoutProof().filter(WithoutProof::fallback).isPresent();
      String what = fallback ? "a fallback from a verified key" : Text.quote(row.decision());
      notice("flagged", entry, "is a decision that the service flagged: " + what);
    }
    if (!row.isAllowed()) {
      return sound -> month.refused++;
    } else if (receipt.isEmpty()) {
      String who = row.withoutProof().isPresent() ? "service" : "gate";
      notice(
          "unverified-key", entry, "records that the " + who + " allowed a key without a Receipt");
      return sound -> month.unverified++;
    }
    Receipt earned = receipt.orElseThrow();
    receipts.add(entry.seq(), earned);
    boolean again = row.first().isPresent();
    return sound -> {
      if (!sound) {
        month.unverified++;
        return;
      }
      setups.enrollment(row, entry.seq(), earned, true);
      if (again) {
        month.renewals++;
      } else if (earned.online()) {
        month.online++;
      } else {
        month.offline++;
      }
    };
  }

  private void certificate(
      LedgerRow.Issued row, Certificate certificate, long seq, Consumer<Supplier<Runnable>> work) {
    // Any requester can hand back a forgery, which must neither count nor fail the CA's audit.
    if (row.wasHandedBack() && !certificate.isIssuedByOneOf(cas)) {
      outcome.notice(
          "handed-back-other-issuer",
          "The certificate of row "
              + seq
              + " was handed back, but no CA whose certificate was given signed it. It is not counted.");
      return;
    }
    comparison.issued(row, certificate, seq);
    if (pack.manifest.covers(seq) || pack.period.contains(certificate.notBefore())) {
      work.accept(
          () ->
              certificate.isIssuedByOneOf(cas)
                  ? () -> {}
                  : () ->
                      outcome.fail(
                          "other-issuer",
                          "The certificate of row "
                              + seq
                              + " is not signed by a CA whose certificate was given."));
    }
  }

  private void event(LedgerRow row, LedgerEntry entry) {
    if (row instanceof LedgerAction.MarkCompromised mark) {
      notice("compromise", entry, "marks the key " + mark.keyHash() + " as compromised");
    } else if (row instanceof LedgerAction.DistrustParameters distrust) {
      receipts.distrust(distrust);
      notice(
          "distrust",
          entry,
          "distrusts the parameters " + distrust.fingerprint() + " from " + distrust.from());
    } else if (row instanceof LedgerAction.AcceptRestore restore) {
      restore(restore, entry);
    } else if (row instanceof LedgerAction.RevokeLost order) {
      revokedLost(order, entry);
    } else if (pack.manifest.covers(entry.seq())) {
      eventOfPeriod(row, entry);
    }
  }

  private void restore(LedgerAction.AcceptRestore restore, LedgerEntry entry) {
    Instant lastKept =
        Optional.ofNullable(recentTimes.floorEntry(restore.lastRow()))
            .map(Map.Entry::getValue)
            .orElse(ledgerBegan);
    comparison.restored(entry.seq(), lastKept, entry.time());
    if (entry.seq() >= pack.manifest.first()) {
      notice(
          "restore",
          entry,
          "accepts a restored database, which may lack rows after row " + restore.lastRow());
    }
  }

  /** Only the journal's copy of a certificate's own row leads to such an order. */
  private void revokedLost(LedgerAction.RevokeLost order, LedgerEntry entry) {
    FormatException.orEmpty(() -> Certificate.decode(order.certificate()))
        .ifPresent(
            certificate -> {
              comparison.revokedLost(certificate, entry.seq());
              notice(
                  "revoked-lost",
                  entry,
                  "revokes the certificate with the serial "
                      + certificate.serialHex()
                      + " for "
                      + Text.quote(order.reason())
                      + ". A restore lost its enrollment, so its key was not verified again");
            });
  }

  private void eventOfPeriod(LedgerRow row, LedgerEntry entry) {
    if (row instanceof LedgerAction.Revoke order) {
      revocation(order.enrollment(), order.reason(), entry);
    } else if (row instanceof LedgerRow.Revocation confirmed) {
      revocation(confirmed.enrollment(), confirmed.reason().orElse("keyCompromise"), entry);
    } else if (row instanceof LedgerAction.RecordRevocation done) {
      notice(
          "revoked-elsewhere",
          entry,
          "says that another CA has revoked for enrollment " + done.enrollment());
    } else if (row instanceof LedgerAction.StopIssuing) {
      notice("stop-issuing", entry, "stops issuing, because the tables differed from the chain");
    } else if (row instanceof LedgerAction.Rebuild rebuild
        && rebuild.actor().equals(LedgerAction.Rebuild.UPGRADE)
        && rebuild.differences().isEmpty()) {
      notice("upgrade", entry, "records an upgrade of the service, which derived its tables anew");
    } else if (row instanceof LedgerAction.Rebuild) {
      notice("rebuild", entry, "rebuilds the tables from the chain");
    } else if (row instanceof LedgerAction.LoseCaKey) {
      notice("lost-ca-key", entry, "records that a CA's key is gone, and its CRL with it");
    } else if (row instanceof LedgerAction.ResetAttempts) {
      notice("reset-attempts", entry, "resets a requester's count of attempts");
    } else if (row instanceof LedgerRow.ShortRefusal refusal
        && pack.period.contains(entry.time())) {
      outcome.month(entry.time()).refused++;
      if (refusal.flagged()) {
        notice(
            "flagged",
            entry,
            "is a refusal that the service flagged: " + Text.quote(refusal.decision()));
      }
    }
  }

  /** An order and the CA's confirmation of it are one exception. */
  private void revocation(long enrollment, String reason, LedgerEntry entry) {
    int at = (int) Math.max(0, Math.min(enrollment, entry.seq()));
    if (!revoked.get(at)) {
      revoked.set(at);
      notice(
          "revocation",
          entry,
          "revokes the certificate of enrollment " + enrollment + " for " + Text.quote(reason));
    }
  }

  private void notice(String kind, LedgerEntry entry, String clause) {
    outcome.notice(kind, "Row " + entry.seq() + ", of " + entry.time() + ", " + clause + ".");
  }
}
