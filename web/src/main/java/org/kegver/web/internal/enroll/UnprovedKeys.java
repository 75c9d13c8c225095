package org.kegver.web.internal.enroll;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.kegver.ca.sibling.Rules;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.stereotype.Component;

/**
 * Decides by the mode on a key that nothing proves. {@link Admission} checks its names, its owner,
 * the blocklists and the marks first, since those hold in every mode.
 */
@Component
record UnprovedKeys(
    PolicyInForce inForce,
    PolicySettings policy,
    Requesters requesters,
    RequesterProfiles profiles,
    RenewalLines lines,
    KeyHistory keys) {
  Mode mode(Route route, String requesterId) {
    return inForce.mode(route, requesters.profileOf(requesterId));
  }

  /**
   * Allows the key without a Receipt, or refuses it.
   *
   * @param since when the key was first allowed, unless it is new
   */
  Admission.Outcome admit(
      Submission submission, String requesterId, Optional<Instant> since, Instant now) {
    Mode mode = mode(submission.route(), requesterId);
    Ruling ruling =
        mode == Mode.AUDIT ? Rules.inAuditMode(submission.ruling()) : submission.ruling();
    return toRequest(submission, mode, ruling)
        .or(
            () ->
                since.isPresent()
                    ? toAge(requesterId, since.orElseThrow(), now)
                    : toNewKey(submission, requesterId, now))
        .<Admission.Outcome>map(objection -> new Admission.Refuse(requesterId, objection))
        .orElseGet(() -> allow(submission, requesterId, mode, ruling.reason()));
  }

  private Optional<Objection> toRequest(Submission submission, Mode mode, Ruling ruling) {
    if (mode == Mode.ENFORCE) {
      return Optional.of(
          Objection.unfit(
              Code.NOT_VERIFIED.toString(),
              "This key was allowed without proof, but the CA now requires a verified key. Make a new key with `kegver enroll` or `kegver request`."));
    }
    if (!ruling.isAllowed()) {
      return Optional.of(Objection.unfit(ruling.code().toString(), ruling.reason()));
    }
    if (submission.report().keyType().filter(policy.keyTypes()::contains).isEmpty()) {
      return Optional.of(
          Objection.unfit(
              "key-not-allowed",
              "The policy allows only " + policy.keyTypes().stream().sorted().toList() + "."));
    }
    return WithoutProof.isSigned(submission.report())
        ? Optional.empty()
        : Optional.of(Objection.unfit(Code.NOT_VERIFIED.toString(), submission.report().reason()));
  }

  private Optional<Objection> toAge(String requesterId, Instant since, Instant now) {
    return Duration.between(since, now).compareTo(policy.maxKeyAge()) <= 0
            && profiles.allowsKeyAge(requesterId, since, now)
        ? Optional.empty()
        : Optional.of(
            Objection.unfit(
                "key-too-old",
                "This key was first allowed at "
                    + since
                    + ", longer ago than the policy allows. Make a new key."));
  }

  private Optional<Objection> toNewKey(Submission submission, String requesterId, Instant now) {
    return submission
        .caller()
        .flatMap(Caller::clientKey)
        .flatMap(key -> lines.toNewKey(key, now))
        .or(() -> lines.toWorkloadKey(requesterId, now));
  }

  private Admission.Allow allow(
      Submission submission, String requesterId, Mode mode, String reason) {
    Optional<String> objection =
        Optional.of(submission.ruling())
            .filter(ruling -> !ruling.isAllowed())
            .map(ruling -> ruling.code().toString());
    boolean fallback =
        keys.hadVerifiedKey(submission.caller().map(Caller::requesterId), submission.names());
    boolean distrusted = keys.wasDistrusted(submission.report().keyHash().orElseThrow());
    return new Admission.Allow(
        requesterId,
        Optional.empty(),
        (fallback
                ? "This is a fallback: its requester or one of its names had a verified key before. "
                : "")
            + (distrusted
                ? "This key was refused earlier, as its parameters were distrusted. "
                : "")
            + reason,
        fallback || distrusted || objection.isPresent(),
        Optional.of(
            new WithoutProof(
                mode.toString(), requesters.profileOf(requesterId), objection, fallback)));
  }
}
