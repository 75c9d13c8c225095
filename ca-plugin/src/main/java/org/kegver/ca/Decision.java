package org.kegver.ca;

import java.security.PublicKey;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.ca.sibling.Ruling;
import org.kegver.sibling.pkix.SubjectKey;

/** What the CA is to do with an enrollment. Immutable. */
public final class Decision {
  private final Ruling ruling;
  private final String auditRecord;

  Decision(Ruling ruling, String auditRecord) {
    this.ruling = ruling;
    this.auditRecord = auditRecord;
  }

  /** Whether the CA may go on to issue. */
  public boolean isAllowed() {
    return ruling.isAllowed();
  }

  /**
   * {@code allowed}, or why not: {@code not-verified}, {@code weak-key}, {@code blocked-key},
   * {@code key-mismatch}, {@code cannot-record} or {@code not-configured}. More may be added.
   */
  public String code() {
    return ruling.code().toString();
  }

  /** The reason for the decision and what to do next, worded for the request's sender. */
  public String reason() {
    return ruling.reason();
  }

  /** The verification, if there was a request and a configuration to verify it with. */
  public Optional<Report> report() {
    return ruling.report();
  }

  /** The Receipt for the certificate, present only if the key is verified, allowed and recorded. */
  public Optional<Receipt> receipt() {
    return ruling.receipt();
  }

  /** Whether this decision is about that key, however each is encoded. */
  public boolean isFor(PublicKey key) {
    return ruling.key().map(SubjectKey::hash).equals(Optional.of(SubjectKey.of(key).hash()));
  }

  /** The line of JSON for the audit log, without its line end. */
  public String auditRecord() {
    return auditRecord;
  }

  /** The code, any verdict that explains it, and the reason. */
  @Override
  public String toString() {
    String verdict =
        report()
            .map(Report::verdict)
            .filter(found -> found != Verdict.OK)
            .map(found -> ", " + found.code())
            .orElse("");
    return code() + verdict + ": " + reason();
  }
}
