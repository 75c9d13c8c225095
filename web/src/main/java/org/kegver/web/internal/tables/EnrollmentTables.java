package org.kegver.web.internal.tables;

import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.Ticket;
import org.kegver.Verdict;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.PluginRecord;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.Transcript;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.ledger.SealedRow;

/** The tables of decisions and certificates, and what those change for a key and its requester. */
record EnrollmentTables(Sql sql, SealedRow stored) {
  private static final int MAX_SERIAL = 130;

  void apply(LedgerRow row) throws FormatException {
    if (row instanceof LedgerRow.Issued issued && issued.wasHandedBack()) {
      handedBack(issued);
    } else if (row instanceof LedgerRow.Issued issued) {
      issued(issued);
    } else if (row instanceof LedgerRow.NotIssued failed) {
      EnrollmentRow enrollment = sql.enrollment(failed.enrollment());
      sql.update(
          "update enrollments set state = ?, lease_until = null where seq = ?",
          EnrollmentState.FAILED,
          failed.enrollment());
      if (enrollment.usedCode()) {
        requesters().addUses(enrollment.requesterId(), -1);
      }
    }
  }

  void decided(LedgerRow.Decision row, Optional<Request> request) {
    Optional<Receipt> receipt = row.receipt().map(Bytes::toArray).map(Receipt::read);
    boolean ours = row.isAllowed() && row.imported().isEmpty();
    // Another CA authenticates its own callers, so only the ticket says who asked.
    boolean handedOver = row.imported().isPresent() || row.route().equals(Route.STEP_CA.toString());
    Optional<String> binding =
        request
            .filter(verified -> ours && row.report().verdict().equals(Verdict.OK.code()))
            .flatMap(Transcript::of)
            .flatMap(Transcript::ticket)
            .map(Ticket::binding);
    boolean firstWithTicket = row.first().isEmpty() && binding.isPresent();
    boolean usedCode =
        handedOver
            ? firstWithTicket && sql.exists("tickets where binding = ? and by_code", binding)
            : ours && row.clientCertificate().isEmpty();
    boolean leftToCa = handedOver || row.takesCertificatesBack();
    EnrollmentState waiting = leftToCa ? EnrollmentState.HANDED_OVER : EnrollmentState.PENDING;

    insert(row, receipt, usedCode, row.isAllowed() ? waiting : EnrollmentState.REFUSED);
    new SearchTables(sql, stored).add(row, request, receipt);
    if (receipt.isPresent() || row.withoutProof().isPresent()) {
      new KeyTables(sql, stored).add(row, request.map(Names::of).orElse(Names.NONE), binding);
    }
    row.importIdentity()
        .ifPresent(
            id -> sql.update("insert into imports (digest, seq) values (?, ?)", id, stored.seq()));
    binding.ifPresent(used -> sql.update("update tickets set used = true where binding = ?", used));
    if (usedCode) {
      requesters().addUses(row.requester(), 1);
    }
    if (leftToCa && firstWithTicket) {
      requesters().setAttempts(row.requester(), 0);
    }
  }

  private void insert(
      LedgerRow.Decision row, Optional<Receipt> receipt, boolean usedCode, EnrollmentState state) {
    sql.update(
        """
        insert into enrollments (seq, decided_at, route, requester_id, subject, key_hash, request_hash, verdict, decision,
          flagged, first_seq, verified_at, parameters, online, used_code, state, revocation_owed,
          unproved_mode, next_refusal, fallback, names, unproved)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, false, ?, ?, ?, ?, ?)
        """,
        stored.seq(),
        row.decidedAt(stored.entry().time()),
        row.route(),
        row.requester(),
        SearchTables.title(row),
        row.withoutRequest().map(PluginRecord::keyHash).orElse(row.report().keyHash()),
        row.request().map(der -> der.sha256().hex()),
        row.report().verdict(),
        row.decision(),
        row.flagged(),
        receipt.map(present -> row.first().orElse(stored.seq())),
        receipt.map(Receipt::verifiedAt),
        receipt.map(Receipt::parametersFingerprint),
        receipt.map(Receipt::online),
        usedCode,
        state,
        row.withoutProof().map(WithoutProof::mode),
        row.withoutProof().flatMap(WithoutProof::nextRefusal),
        row.withoutProof().filter(WithoutProof::fallback).isPresent(),
        SearchTables.lines(row.report().names()),
        row.isAllowed() && receipt.isEmpty());
  }

  private void issued(LedgerRow.Issued row) throws FormatException {
    Certificate certificate = Certificate.decode(row.certificate());
    EnrollmentRow enrollment = sql.enrollment(row.enrollment());
    // Only an online key's first certificate resets attempts, or renewals would give free tries.
    if (enrollment.route() != Route.IMPORT
        && enrollment.origin().filter(EnrollmentRow.Origin::online).isPresent()
        && !sql.exists(
            "enrollments where key_hash = ? and certificate_seq is not null and route not in (?, ?)",
            enrollment.keyHash(),
            Route.ANY_CA,
            Route.STEP_CA)) {
      requesters().setAttempts(enrollment.requesterId(), 0);
    }
    sql.update(
        "update enrollments set state = ?, lease_until = null, certificate_seq = ?, certificate_hash = ?, serial = ?, not_after = ?"
            + " where seq = ? and certificate_seq is null",
        EnrollmentState.ISSUED,
        stored.seq(),
        row.certificate().sha256().hex(),
        SearchTables.cut(certificate.serialHex(), MAX_SERIAL),
        certificate.notAfter(),
        row.enrollment());
    if (!row.chain().isEmpty()) {
      noteCa(IssuingCas.signerOf(certificate, row.issuer(), row.chain()));
    }
  }

  /** Each is kept, and the enrollment shows the one that ends last. */
  private void handedBack(LedgerRow.Issued row) throws FormatException {
    Certificate certificate = Certificate.decode(row.certificate());
    String hash = row.certificate().sha256().hex();
    String serial = SearchTables.cut(certificate.serialHex(), MAX_SERIAL);
    sql.update(
        "insert into handed_back (seq, enrollment, certificate_hash, serial, not_after) values (?, ?, ?, ?, ?)",
        stored.seq(),
        row.enrollment(),
        hash,
        serial,
        certificate.notAfter());
    sql.update(
        "update enrollments set state = ?, certificate_seq = ?, certificate_hash = ?, serial = ?, not_after = ?"
            + " where seq = ? and (certificate_seq is null or not_after < ?)",
        EnrollmentState.ISSUED,
        stored.seq(),
        hash,
        serial,
        certificate.notAfter(),
        row.enrollment(),
        certificate.notAfter());
  }

  private void noteCa(IssuingCas.Ca ca) {
    // A CA keeps the issuer that it was first seen with. Its chain changes when it is renewed.
    sql.updateOrInsert(
        "update issuing_cas set crl_url = ?, last_expiry = greatest(last_expiry, ?), issuer = coalesce(issuer, ?), chain = ? where id = ?",
        "insert into issuing_cas (crl_url, last_expiry, issuer, chain, id) values (?, ?, ?, ?, ?)",
        ca.crlUrl(),
        ca.lastExpiry(),
        ca.issuer(),
        Pki.pemOf(ca.chain()),
        ca.id());
    sql.update(
        "insert into certificate_cas (certificate_seq, ca_id) values (?, ?)",
        stored.seq(),
        ca.id());
  }

  private RequesterTables requesters() {
    return new RequesterTables(sql, stored);
  }
}
