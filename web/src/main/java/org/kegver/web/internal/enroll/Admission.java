package org.kegver.web.internal.enroll;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Ticket;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.enroll.KeyHistory.Known;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.stereotype.Component;

/** The checks of who owns a ticket, a key and its names. They run inside a ledger write. */
@Component
record Admission(
    KeyHistory keys,
    Tickets tickets,
    Decisions decisions,
    Requesters requesters,
    ParameterSets sets,
    PolicySettings policy,
    RenewalLines lines,
    RequesterProfiles profiles,
    UnprovedKeys unproved) {
  /** A plain RSA request is the same each time, so only timing tells a retry from a renewal. */
  private static final Duration RETRY_WINDOW = Duration.ofDays(1);

  sealed interface Outcome {}

  record Refuse(String requesterId, Objection objection) implements Outcome {}

  /** The request was allowed before, and gets the same answer again. */
  record Repeat(EnrollmentRow earlier) implements Outcome {}

  /** Has either a Receipt, or the grounds on which the key is allowed without one. */
  record Allow(
      String requesterId,
      Optional<Bytes> receipt,
      String reason,
      boolean flagged,
      Optional<WithoutProof> withoutProof)
      implements Outcome {
    static Allow verified(String requesterId, Bytes receipt, String reason) {
      return new Allow(requesterId, Optional.of(receipt), reason, false, Optional.empty());
    }
  }

  Outcome admit(Ledger.Writer writer, Submission submission) {
    Report report = submission.report();
    Optional<String> keyHash = report.keyHash().filter(hash -> submission.isSigned());
    Optional<Known> known = keyHash.flatMap(keys::find);
    Optional<Tickets.Holder> holder = submission.ticket().flatMap(tickets::holder);
    // A call from another CA names no requester, so take it from the key or the ticket.
    String requesterId =
        submission
            .caller()
            .map(Caller::requesterId)
            .or(() -> known.map(Known::requesterId))
            .or(() -> holder.map(Tickets.Holder::requesterId))
            .orElseGet(() -> anonymous(writer, submission.route()));
    if (keyHash.isEmpty()) {
      return new Refuse(requesterId, gate(submission.ruling()));
    }
    Optional<Objection> objection =
        toKeyOrNames(submission, keyHash.orElseThrow(), known, requesterId)
            .or(() -> submission.caller().flatMap(lines::toCredential));
    if (objection.isPresent()) {
      return new Refuse(requesterId, objection.orElseThrow());
    }
    boolean byCode =
        submission
            .caller()
            .map(Caller::usesCode)
            .orElseGet(() -> known.isEmpty() && holder.map(Tickets.Holder::byCode).orElse(false));
    Outcome outcome =
        known.isPresent()
            ? again(submission, known.orElseThrow(), writer.now())
            : first(submission, holder, requesterId, writer.now());
    return outcome instanceof Allow
        ? Objection.to(requesters.get(requesterId), byCode, writer.now())
            .or(() -> profiles.toRequest(requesterId, report.keyType(), submission.names()))
            .<Outcome>map(found -> new Refuse(requesterId, found))
            .orElse(outcome)
        : outcome;
  }

  private Optional<Objection> toKeyOrNames(
      Submission submission, String keyHash, Optional<Known> known, String requesterId) {
    if (keys.isCompromised(keyHash)) {
      return Optional.of(Objection.compromised());
    }
    if (known
        .filter(key -> !key.requesterId().equals(requesterId) || !keys.isFor(key, submission))
        .isPresent()) {
      return Optional.of(
          Objection.flagged(
              "key-reused",
              "This key belongs to another requester or to other names. Make a new key."));
    }
    if (submission.ruling().code() == Code.BLOCKED_KEY) {
      return Optional.of(
          Objection.flagged(Code.BLOCKED_KEY.toString(), submission.ruling().reason()));
    }
    return submission
        .caller()
        .flatMap(caller -> caller.grant().excess(submission.names()))
        .map(excess -> Objection.forbidden("names-not-allowed", excess));
  }

  private Outcome first(
      Submission submission, Optional<Tickets.Holder> holder, String requesterId, Instant now) {
    Report report = submission.report();
    if (!report.isOk() && unproved.mode(submission.route(), requesterId) != Mode.ENFORCE) {
      return unproved.admit(submission, requesterId, Optional.empty(), now);
    }
    if (!report.isOk() || !submission.ruling().isAllowed()) {
      return new Refuse(
          requesterId,
          submission.ruling().isAllowed() ? notVerified(report) : gate(submission.ruling()));
    }
    if (sets.inUse(report.parametersFingerprint().orElseThrow()).isEmpty()) {
      return new Refuse(requesterId, Objection.distrusted());
    }
    Optional<Ticket> ticket = submission.ticket();
    if (holder.stream().allMatch(found -> found.requesterId().equals(requesterId))
        && ticket.filter(tickets::isEnded).isPresent()) {
      return new Refuse(
          requesterId,
          Objection.unfit(
              "ticket-ended",
              "The service was restored from a backup, which ended this ticket. Make a new key."));
    }
    if (ticket.isPresent()
        && holder.filter(found -> found.requesterId().equals(requesterId)).isEmpty()) {
      return new Refuse(
          requesterId,
          Objection.flagged(
              "ticket-not-yours",
              "The service did not give this ticket to this requester. Make a new key."));
    }
    Optional<String> clientKey =
        submission
            .caller()
            .flatMap(Caller::clientKey)
            .or(() -> holder.flatMap(Tickets.Holder::clientKey));
    Bytes receipt = Bytes.of(report.receipt().orElseThrow().encoded());
    return clientKey
        .flatMap(key -> lines.toNewKey(key, now))
        .or(() -> lines.toWorkloadKey(requesterId, now))
        .<Outcome>map(objection -> new Refuse(requesterId, objection))
        .orElseGet(() -> Allow.verified(requesterId, receipt, report.reason()));
  }

  /** Decides on a key that was allowed earlier, for the same requester and names. */
  private Outcome again(Submission submission, Known known, Instant now) {
    EnrollmentRow first = decisions.get(known.firstSeq());
    if (submission.route() == Route.ANY_CA && first.route() != Route.ANY_CA) {
      return new Refuse(
          known.requesterId(),
          Objection.unfit(
              known.verified() ? "key-reused" : Code.NOT_VERIFIED.toString(),
              "This key was allowed by another route, and this one takes only new, verified keys. Make a new key."));
    }
    if (!known.verified()) {
      return againWithoutProof(submission, known, first.decidedAt(), now);
    }
    // A call from another CA names no requester, so it would pass as an imported key's owner.
    if (first.route() == Route.IMPORT) {
      return new Refuse(
          known.requesterId(),
          Objection.flagged(
              "key-reused", "This key was certified outside the service. Make a new key."));
    }
    // The first request stays good when its ticket or its parameters have since expired.
    if (!submission.ruling().isAllowed() && !submission.requestHash().equals(first.requestHash())) {
      return new Refuse(known.requesterId(), gate(submission.ruling()));
    }
    Bytes earned = keys.earnedReceipt(known, submission.report().keyHash().orElseThrow());
    Receipt receipt = Receipt.read(earned.toArray());
    if (!sets.trusts(receipt.parametersFingerprint(), receipt.verifiedAt())) {
      return new Refuse(known.requesterId(), Objection.distrusted());
    }
    if (submission.route() == Route.ANY_CA) {
      // One decision covers all of the key's certificates, so asking again spends nothing.
      return first
          .revokedAt()
          .map(time -> Objection.revoked("This key's enrollment has been revoked. Make a new key."))
          .or(() -> toRenewal(submission, known, receipt, now))
          .<Outcome>map(objection -> new Refuse(known.requesterId(), objection))
          .orElseGet(() -> new Repeat(first));
    }
    EnrollmentRow latest = decisions.get(known.latestSeq());
    if (submission
        .caller()
        .filter(caller -> isRepeat(submission, caller, latest, now))
        .isPresent()) {
      return new Repeat(latest);
    }
    String reason = "The key was verified at " + receipt.verifiedAt() + ", and keeps that Receipt.";
    return toRenewal(submission, known, receipt, now)
        .<Outcome>map(objection -> new Refuse(known.requesterId(), objection))
        .orElseGet(() -> Allow.verified(known.requesterId(), earned, reason));
  }

  private Outcome againWithoutProof(
      Submission submission, Known known, Instant since, Instant now) {
    if (submission.report().isOk()) {
      return new Refuse(
          known.requesterId(),
          Objection.flagged(
              "key-reused",
              "This key was allowed without proof, and cannot gain a Receipt. Make a new key."));
    }
    EnrollmentRow latest = decisions.get(known.latestSeq());
    return submission
            .caller()
            .filter(caller -> isRepeat(submission, caller, latest, now))
            .isPresent()
        ? new Repeat(latest)
        : unproved.admit(submission, known.requesterId(), Optional.of(since), now);
  }

  private static boolean isRepeat(
      Submission submission, Caller caller, EnrollmentRow latest, Instant now) {
    if (latest.state() == EnrollmentState.PENDING) {
      return true;
    }
    // A caller that presents this certificate has received it, so it wants a renewal.
    Optional<EnrollmentRow.Issued> unreceived =
        latest
            .certificate()
            .filter(
                issued ->
                    now.isBefore(issued.notAfter())
                        && !caller.certificateHash().equals(Optional.of(issued.hash())));
    // An ordinary client may sign its request anew for a retry, when its code is already spent.
    boolean same =
        submission.requestHash().equals(latest.requestHash())
            || (latest.origin().isEmpty()
                && caller.usesCode()
                && !WorkloadIdentity.owns(caller.requesterId()));
    return unreceived.isPresent()
        && !latest.route().takesCertificatesBack()
        && latest.revokedAt().isEmpty()
        && (!submission.isPlain() || (same && now.isBefore(latest.decidedAt().plus(RETRY_WINDOW))));
  }

  /** A renewal relaxes no check: the key must still be one that this route would take. */
  private Optional<Objection> toRenewal(
      Submission submission, Known known, Receipt receipt, Instant now) {
    if (Duration.between(receipt.verifiedAt(), now).compareTo(policy.maxKeyAge()) > 0
        || !profiles.allowsKeyAge(known.requesterId(), receipt.verifiedAt(), now)) {
      return Optional.of(
          Objection.unfit(
              "key-too-old",
              "This key was made at "
                  + receipt.verifiedAt()
                  + ", longer ago than the policy allows. Make a new key."));
    }
    if (!receipt.online() && !policy.offlineRoutes().contains(submission.route())) {
      return Optional.of(
          Objection.unfit(
              "ticket-required",
              "This key was made offline, which this route does not accept. Make a new key."));
    }
    if (submission.report().keyType().filter(policy.keyTypes()::contains).isEmpty()) {
      return Optional.of(
          Objection.unfit(
              "key-not-allowed", "The policy no longer allows this type of key. Make a new key."));
    }
    return Optional.empty();
  }

  private String anonymous(Ledger.Writer writer, Route route) {
    return requesters
        .ensure(writer, route.toString(), "Unnamed users of " + route, Grant.NOTHING)
        .id();
  }

  private static Objection gate(Ruling ruling) {
    return Objection.unfit(ruling.code().toString(), ruling.reason());
  }

  private static Objection notVerified(Report report) {
    return Objection.unfit(Code.NOT_VERIFIED.toString(), report.reason());
  }
}
