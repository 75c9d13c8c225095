package org.kegver.web.internal.enroll;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PostConstruct;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Caller;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Runs one enrollment from request to answer. Every decision is in the ledger before it is
 * answered, except for the refusals that {@link RefusalAllowances} leaves out.
 */
@Component
public record EnrollmentFlow(
    Verifications verifications,
    Admission admission,
    RefusalAllowances allowances,
    Decisions decisions,
    Issuance issuance,
    PolicyInForce policy,
    Ledger ledger,
    MeterRegistry metrics) {
  private static final Logger LOG = LoggerFactory.getLogger(EnrollmentFlow.class);

  /** Permission for another CA to issue a certificate with this Receipt, or with none. */
  public record Authorized(long enrollment, Optional<Bytes> receipt) {}

  /**
   * A decision, and whether this call holds the lease to ask the issuer.
   *
   * @param seq empty for a refusal beyond its requester's allowance
   * @param allowed the decision, if this call has allowed it
   */
  private record Recorded(
      Admission.Outcome outcome,
      Optional<Long> seq,
      boolean leased,
      Optional<Decisions.Decided> allowed) {}

  /**
   * Decides, and has the issuer sign. A refusal is thrown, once it is recorded.
   *
   * @param plain a request for the same key and names, to show to an outside CA instead
   */
  public Issuance.Answer enroll(Route route, Caller caller, byte[] file, Optional<Request> plain) {
    issuance.issuer().requireIssuing();
    Submission submission = verify(route, Optional.of(caller), file);
    Recorded recorded = decide(submission);
    if (recorded.leased() && recorded.allowed().isPresent()) {
      return issuance.answerNew(
          recorded.seq().orElseThrow(),
          recorded.allowed().orElseThrow(),
          submission.request().orElseThrow(),
          plain);
    }
    return issuance.answer(
        recorded.seq().orElseThrow(),
        recorded.leased(),
        recorded.outcome() instanceof Admission.Repeat,
        plain);
  }

  /**
   * Decides for a CA that has itself checked who asks for which names, and issues on its own. A
   * refusal is thrown, once it is recorded.
   */
  public Authorized authorize(Route route, byte[] file) {
    Recorded recorded = decide(verify(route, Optional.empty(), file));
    return new Authorized(
        recorded.seq().orElseThrow(), ((Admission.Allow) recorded.outcome()).receipt());
  }

  /**
   * Decides on a key that its requester takes to any CA. A refusal is thrown, once it is recorded.
   */
  public EnrollmentRow verifyForAnyCa(Caller caller, byte[] file) {
    Recorded recorded = decide(verify(Route.ANY_CA, Optional.of(caller), file));
    // The call that this one repeats may still be waiting for the disk.
    ledger.awaitDurable();
    return decisions.get(recorded.seq().orElseThrow());
  }

  /** An alert on a counter's increase misses the first event unless the counter begins at 0. */
  @PostConstruct
  void registerFallbacks() {
    fallbacks().increment(0);
  }

  private Counter fallbacks() {
    return metrics.counter("kegver.fallbacks");
  }

  private Submission verify(Route route, Optional<Caller> caller, byte[] file) {
    ledger.requireNoStop();
    return Submission.of(route, caller, verifications.rule(route, file));
  }

  private Recorded decide(Submission submission) {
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
    if (recorded.outcome() instanceof Admission.Allow allow) {
      note(
          submission,
          recorded.seq(),
          allow.receipt().isPresent() ? Decisions.ALLOWED : "allowed-without-proof");
      allow
          .withoutProof()
          .filter(WithoutProof::fallback)
          .ifPresent(found -> fallbacks().increment());
    } else {
      note(submission, recorded.seq(), "repeated");
    }
    return recorded;
  }

  private Recorded record(Ledger.Writer writer, Submission submission, Admission.Outcome outcome) {
    if (outcome instanceof Admission.Repeat repeat) {
      return new Recorded(
          outcome,
          Optional.of(repeat.earlier().seq()),
          issuance.tryLease(writer, repeat.earlier().seq()),
          Optional.empty());
    }

    if (outcome instanceof Admission.Refuse refuse) {
      Optional<Long> seq =
          allowances.admitsWhole(writer, submission, refuse)
              ? Optional.of(decisions.record(writer, refused(submission, refuse)))
              : Optional.empty();
      return new Recorded(outcome, seq, false, Optional.empty());
    }
    Admission.Allow allow = (Admission.Allow) outcome;
    allowances.countRetryAfterIssuer(writer, submission);
    Decisions.Decided decided =
        new Decisions.Decided(
            submission.route(),
            allow.requesterId(),
            submission.request().map(Request::encoded),
            submission.report(),
            Decisions.ALLOWED,
            allow.reason(),
            allow.flagged(),
            allow.receipt(),
            policy.seq(),
            submission.caller(),
            submission.ruling().findings(),
            Optional.empty(),
            allow.withoutProof());
    long seq = decisions.record(writer, decided);
    return new Recorded(
        outcome, Optional.of(seq), issuance.tryLease(writer, seq), Optional.of(decided));
  }

  private Decisions.Decided refused(Submission submission, Admission.Refuse refuse) {
    Objection why = refuse.objection();
    return new Decisions.Decided(
        submission.route(),
        refuse.requesterId(),
        submission.request().map(Request::encoded),
        submission.report(),
        why.code(),
        why.reason(),
        why.flagged(),
        Optional.empty(),
        policy.seq(),
        submission.caller(),
        submission.ruling().findings(),
        Optional.empty(),
        Optional.empty());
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
