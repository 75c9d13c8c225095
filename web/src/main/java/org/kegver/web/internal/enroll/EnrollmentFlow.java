package org.kegver.web.internal.enroll;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.ca.sibling.Ruling;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Requesters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Runs one enrollment from request to answer. Every decision is in the ledger before it is
 * answered, except for the refusals that {@link RefusalAllowances} leaves out.
 */
@Component
public final class EnrollmentFlow {
  private static final Logger LOG = LoggerFactory.getLogger(EnrollmentFlow.class);

  /** Permission for another CA to issue a certificate with this Receipt. */
  public record Authorized(long enrollment, Bytes receipt, boolean online) {}

  /**
   * A decision, and whether this call holds the lease to ask the issuer.
   *
   * @param seq empty for a refusal beyond its requester's allowance
   */
  private record Recorded(Admission.Outcome outcome, Optional<Long> seq, boolean leased) {}

  private final RenewalLines lines;
  private final Verifications verifications;
  private final Admission admission;
  private final RefusalAllowances allowances;
  private final Decisions decisions;
  private final Issuance issuance;
  private final Tickets tickets;
  private final Requesters requesters;
  private final PolicyInForce policy;
  private final Ledger ledger;
  private final MeterRegistry metrics;

  EnrollmentFlow(
      Verifications verifications,
      Admission admission,
      RefusalAllowances allowances,
      Decisions decisions,
      Issuance issuance,
      Tickets tickets,
      Requesters requesters,
      PolicyInForce policy,
      Ledger ledger,
      MeterRegistry metrics,
      RenewalLines lines) {
    this.lines = lines;
    this.verifications = verifications;
    this.admission = admission;
    this.allowances = allowances;
    this.decisions = decisions;
    this.issuance = issuance;
    this.tickets = tickets;
    this.requesters = requesters;
    this.policy = policy;
    this.ledger = ledger;
    this.metrics = metrics;
  }

  /** Decides, and has the issuer sign. A refusal is thrown, once it is recorded. */
  public Issuance.Answer enroll(Route route, Caller caller, byte[] file) {
    Ruling ruling = verifications.rule(route, file);
    Recorded recorded = decide(route, Optional.of(caller), ruling);
    long seq = recorded.seq().orElseThrow();
    Optional<Issuer.Order> fresh =
        recorded.outcome() instanceof Admission.Allow allow
            ? Optional.of(
                new Issuer.Order(
                    seq,
                    allow.requesterId(),
                    ruling.request().orElseThrow(),
                    allow.receipt(),
                    false))
            : Optional.empty();
    return issuance.answer(seq, recorded.leased(), fresh);
  }

  /**
   * Decides for a CA that has itself checked who asks for which names, and issues on its own. A
   * refusal is thrown, once it is recorded.
   */
  public Authorized authorize(Route route, byte[] file) {
    Recorded recorded = decide(route, Optional.empty(), verifications.rule(route, file));
    Bytes receipt = ((Admission.Allow) recorded.outcome()).receipt();
    return new Authorized(
        recorded.seq().orElseThrow(), receipt, Receipt.read(receipt.toArray()).online());
  }

  private Recorded decide(Route route, Optional<Caller> caller, Ruling ruling) {
    Submission submission = Submission.of(route, caller, ruling.request(), ruling);
    Recorded recorded =
        ledger.write(writer -> record(writer, submission, admission.admit(writer, submission)));
    String verdict = submission.report().verdict().code();
    if (recorded.outcome() instanceof Admission.Refuse refuse) {
      Objection objection = refuse.objection();
      note(submission, recorded.seq(), objection.code());
      Refusal refusal =
          objection.refusal().with("verdict", verdict).with("decision", objection.code());
      throw recorded.seq().map(seq -> refusal.with("enrollment", seq)).orElse(refusal);
    }
    note(
        submission,
        recorded.seq(),
        recorded.outcome() instanceof Admission.Repeat ? "repeated" : Decisions.ALLOWED);
    return recorded;
  }

  private Recorded record(Ledger.Writer writer, Submission submission, Admission.Outcome outcome) {
    if (outcome instanceof Admission.Repeat repeat) {
      return new Recorded(
          outcome,
          Optional.of(repeat.earlier().seq()),
          issuance.tryLease(writer, repeat.earlier().seq()));
    }

    Optional<Bytes> request = submission.request().map(Request::encoded);
    if (outcome instanceof Admission.Refuse refuse) {
      if (!allowances.admitsWhole(writer, submission, refuse)) {
        return new Recorded(outcome, Optional.empty(), false);
      }
      Objection why = refuse.objection();
      Decisions.Decided refused =
          new Decisions.Decided(
              writer.now(),
              submission.route(),
              refuse.requesterId(),
              false,
              request,
              submission.report(),
              why.code(),
              why.reason(),
              why.flagged(),
              Optional.empty(),
              EnrollmentState.REFUSED,
              policy.seq(),
              submission.caller(),
              submission.ruling().findings(),
              Optional.empty());
      return new Recorded(outcome, Optional.of(decisions.record(writer, refused)), false);
    }
    Admission.Allow allow = (Admission.Allow) outcome;
    allowances.countRetryAfterIssuer(writer, submission);
    EnrollmentState state =
        submission.caller().isPresent() ? EnrollmentState.PENDING : EnrollmentState.HANDED_OVER;
    long seq =
        decisions.record(
            writer,
            new Decisions.Decided(
                writer.now(),
                submission.route(),
                allow.requesterId(),
                allow.byCode(),
                request,
                submission.report(),
                Decisions.ALLOWED,
                allow.reason(),
                false,
                Optional.of(allow.receipt()),
                state,
                policy.seq(),
                submission.caller(),
                submission.ruling().findings(),
                Optional.empty()));
    lines.add(writer, seq, submission, allow.clientKey());
    submission.ticket().ifPresent(ticket -> tickets.markUsed(writer, ticket));
    if (allow.byCode()) {
      requesters.addUses(writer, allow.requesterId(), 1);
    }
    if (state == EnrollmentState.HANDED_OVER
        && submission.ticket().isPresent()
        && !decisions.get(seq).isRenewal()) {
      requesters.setAttempts(writer, allow.requesterId(), 0);
    }
    return new Recorded(outcome, Optional.of(seq), issuance.tryLease(writer, seq));
  }

  private void note(Submission submission, Optional<Long> seq, String decision) {
    String route = submission.route().toString();
    String verdict = submission.report().verdict().code();
    metrics
        .counter("kegver.enrollments", "route", route, "verdict", verdict, "decision", decision)
        .increment();
    if (seq.isEmpty()) {
      metrics.counter("kegver.refusals.without.evidence", "decision", decision).increment();
    }
    LOG.atInfo()
        .addKeyValue("enrollment", seq.orElse(null))
        .addKeyValue("requester", submission.caller().map(Caller::requesterId).orElse(""))
        .addKeyValue("route", route)
        .addKeyValue("verdict", verdict)
        .addKeyValue("decision", decision)
        .addKeyValue("keyHash", submission.report().keyHash().orElse(""))
        .log("decided");
  }
}
