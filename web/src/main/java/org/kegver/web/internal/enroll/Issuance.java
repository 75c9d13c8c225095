package org.kegver.web.internal.enroll;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Requesters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Turns an allowed decision into a certificate. The issuer is asked outside the ledger's lock, by
 * whoever holds the decision's lease; the certificate is durable before it is returned.
 */
@Component
public record Issuance(
    Issuer issuer,
    Ledger ledger,
    Decisions decisions,
    Revocations revocations,
    Requesters requesters,
    JdbcClient db) {
  private static final Logger LOG = LoggerFactory.getLogger(Issuance.class);
  private static final Duration SOON = Duration.ofSeconds(2);
  private static final Duration LATER = Duration.ofSeconds(15);

  /** What the requester is told. */
  public sealed interface Answer {}

  /**
   * The certificate and its CAs' certificates, in DER.
   *
   * @param repeated whether an earlier call was allowed the same
   */
  public record Certified(
      EnrollmentRow enrollment, Bytes certificate, List<Bytes> chain, boolean repeated)
      implements Answer {}

  /** Tells the requester to send the same request again after {@code retryAfter}. */
  public record Waiting(long enrollment, String reason, Duration retryAfter) implements Answer {}

  /** Takes a pending decision's lease unless another call holds it. After a crash it expires. */
  boolean tryLease(Ledger.Writer writer, long seq) {
    long now = writer.now().toEpochMilli();
    return db.sql(
                "update enrollments set lease_until = ? where seq = ? and state = ? and (lease_until is null or lease_until < ?)")
            .params(
                now + issuer.longestAnswer().toMillis(),
                seq,
                EnrollmentState.PENDING.toString(),
                now)
            .update()
        == 1;
  }

  /**
   * Asks the issuer if this call holds the lease, and answers with what the ledger then has.
   *
   * @param repeated whether an earlier call recorded the decision
   */
  Answer answer(long seq, boolean leased, boolean repeated, Optional<Request> plain) {
    return leased ? ask(recordedOrder(seq, repeated, plain)) : recordedAnswer(seq, false, repeated);
  }

  /** As {@link #answer}, for the call that has just recorded and leased this decision. */
  Answer answerNew(long seq, Decisions.Decided decided, Request recorded, Optional<Request> plain) {
    Request request = request(recorded, plain);
    Optional<Profile> profile = profile(decided.requesterId(), decided.policy());
    return ask(
        new Issuer.Order(seq, decided.requesterId(), request, decided.receipt(), false, profile));
  }

  private Answer ask(Issuer.Order order) {
    Issuer.Answer answer = issuer.issue(order);
    if (answer instanceof Issuer.Issued issued) {
      accept(order, issued);
      return recordedAnswer(order.enrollment(), true, order.again());
    }
    if (answer instanceof Issuer.Refused refused) {
      throw fail(order.enrollment(), refused.reason());
    }
    return postpone(order.enrollment(), answer);
  }

  private Answer recordedAnswer(long seq, boolean leased, boolean repeated) {
    EnrollmentRow row = decisions.get(seq);
    if (row.revokedAt().isPresent()) {
      throw (revocations.reason(seq).equals(Optional.of(RevocationReason.KEY_COMPROMISE))
              ? Objection.compromised()
              : Objection.revoked("The certificate for this request has been revoked."))
          .refusal();
    }
    if (row.certificate().isEmpty()) {
      return new Waiting(seq, "The certificate is being issued.", SOON);
    }
    if (!leased) {
      // Another call recorded the certificate, and may still be waiting for the disk.
      ledger.awaitDurable();
    }
    LedgerRow.Issued stored = decisions.certificateOf(row);
    return new Certified(row, stored.certificate(), stored.chain(), repeated);
  }

  private Issuer.Order recordedOrder(long seq, boolean again, Optional<Request> plain) {
    LedgerRow.Decision decision = ledger.read(seq, LedgerRow.Decision.class);
    return new Issuer.Order(
        seq,
        decision.requester(),
        request(recordedRequest(seq, decision), plain),
        decision.receipt(),
        again,
        profile(decision.requester(), decision.policy()));
  }

  /**
   * The request that the issuer gets. A retry may send another request than the recorded one, so
   * its plain request counts only if it has the recorded key and names.
   */
  private static Request request(Request recorded, Optional<Request> plain) {
    return plain
        .filter(sent -> sent.key().hash().equals(recorded.key().hash()))
        .filter(sent -> Names.of(sent).isSameAs(Names.of(recorded)))
        .orElse(recorded);
  }

  private static Request recordedRequest(long seq, LedgerRow.Decision decision) {
    try {
      return Request.read(decision.requestFile());
    } catch (FormatException e) {
      throw Ledger.damaged(seq, e);
    }
  }

  private Optional<Profile> profile(String requesterId, long policy) {
    return requesters
        .profileOf(requesterId)
        .map(
            name -> ledger.read(policy, LedgerRow.PolicyVersion.class).profile(name).orElseThrow());
  }

  private void accept(Issuer.Order order, Issuer.Issued issued) {
    Certificate certificate;
    try {
      certificate = Certificate.decode(issued.certificate());
      FormatException.require(order.isFor(certificate), "it is for another key");
    } catch (FormatException e) {
      throw fail(
          order.enrollment(), "The issuer's certificate cannot be used: " + e.getMessage() + ".");
    }
    ledger.run(
        writer ->
            writer.append(
                new LedgerRow.Issued(
                    order.enrollment(),
                    issuer.name(),
                    certificate.serialHex(),
                    certificate.encoded(),
                    issued.chain())));
  }

  private Refusal fail(long seq, String reason) {
    ledger.run(
        writer -> {
          if (decisions.get(seq).state() == EnrollmentState.PENDING) {
            writer.append(new LedgerRow.NotIssued(seq, issuer.name(), reason));
          }
        });
    return new Refusal(HttpStatus.BAD_GATEWAY, "issuer-refused", reason).with("enrollment", seq);
  }

  private Waiting postpone(long seq, Issuer.Answer answer) {
    ledger.run(
        writer ->
            db.sql("update enrollments set lease_until = null where seq = ?").param(seq).update());
    if (answer instanceof Issuer.Pending pending) {
      return new Waiting(seq, pending.reason(), pending.retryAfter());
    }
    String reason = ((Issuer.Unavailable) answer).reason();
    LOG.atWarn()
        .addKeyValue("enrollment", seq)
        .addKeyValue("reason", reason)
        .log("the issuer did not answer");
    throw Refusal.unavailable(
            "issuer-unavailable", reason + " Send the same request again later.", LATER)
        .with("enrollment", seq);
  }
}
