package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.OutsideRevocations;
import org.kegver.web.internal.enroll.RevocationHistory;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.pages.PageText.Fact;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.springframework.stereotype.Component;

/** What an enrollment's page says first: where the certificate stands, and why. */
@Component
record Conclusions(
    Ledger ledger,
    Decisions decisions,
    Requesters requesters,
    Revocations revocations,
    RevocationHistory history,
    OutsideRevocations outside,
    KeyOwners owners,
    Clock clock) {

  /**
   * The answer at the top of the page.
   *
   * @param warnings who marked or revoked it and why, and whatever else speaks against it
   * @param names for a request that was refused for its names, those that it had and could have
   */
  record Conclusion(String tone, String headline, List<String> warnings, List<Fact> names) {}

  Conclusion of(
      Actor actor,
      EnrollmentSearch.Hit hit,
      EnrollmentRow row,
      LedgerRow.Decision decision,
      boolean belied) {
    EnrollmentKind kind = EnrollmentKind.of(row);
    Optional<RevocationHistory.Act> mark = row.keyHash().flatMap(history::mark);
    Optional<Instant> expired =
        row.certificate().map(EnrollmentRow.Issued::notAfter).filter(clock.instant()::isAfter);
    List<String> warnings = new ArrayList<>();
    // A team can put another's key into a request, and must not learn that team's affairs by it.
    boolean own =
        actor.team().isEmpty() || row.keyHash().flatMap(key -> owners.of(actor, key)).isPresent();
    mark.ifPresent(
        act ->
            warnings.add(
                "This key is marked as compromised."
                    + (own ? " It was marked" + by(act) + reason(act) : "")));
    warnings.addAll(revocation(row));
    expired.ifPresent(
        end -> warnings.add("Its certificate expired at " + PageText.time(end) + "."));
    if (hit.distrusted()) {
      warnings.add(
          "The CA has distrusted the parameters for the time at which this key was verified. Its checks may pass, but they no longer show how it was made.");
    }
    List<Fact> names =
        decision.decision().equals("names-not-allowed") ? names(decision) : List.of();
    if (belied || (kind != EnrollmentKind.REFUSED && (mark.isPresent() || hit.distrusted()))) {
      return new Conclusion("bad", "Do not rely on this key", warnings, names);
    }
    if (row.revokedAt().isPresent()) {
      return new Conclusion(
          "bad",
          row.revocationOwed()
              ? "This certificate must still be revoked"
              : "This certificate is revoked",
          warnings,
          names);
    }
    return expired.isPresent()
        ? new Conclusion("plain", "This certificate has expired", warnings, names)
        : new Conclusion(kind.tone(), headline(kind, decision), warnings, names);
  }

  private static String headline(EnrollmentKind kind, LedgerRow.Decision decision) {
    return switch (kind) {
      case ONLINE -> "This key was made together with the CA";
      case OFFLINE -> "This key was made offline, which proves less";
      case UNPROVED -> "This key was allowed without proof";
      case REFUSED -> "This request was refused" + cause(decision.decision());
    };
  }

  private static String cause(String decision) {
    return switch (decision) {
      case "names-not-allowed" -> ": it asked for names that it may not have";
      case "key-reused" -> ": its key was already in use";
      case "key-compromised", "blocked-key", "weak-key" -> ": its key is not safe";
      case "not-verified" -> ": it does not prove how its key was made";
      case "code-expired", "code-used-up" -> ": its enrollment code was no longer good";
      case "requester-disabled" -> ": its requester was disabled";
      default -> "";
    };
  }

  private List<String> revocation(EnrollmentRow row) {
    List<String> sentences = new ArrayList<>();
    row.revokedAt()
        .ifPresent(
            time ->
                sentences.add(
                    (row.revocationOwed() || history.recorded(row.seq()).isPresent()
                            ? "Its certificate's revocation was ordered"
                            : "Its certificate was revoked")
                        + history
                            .order(row.seq())
                            .map(Conclusions::by)
                            .orElse(" at " + PageText.time(time))
                        + revocations
                            .reason(row.seq())
                            .map(reason -> ", because " + meaning(reason) + " (" + reason + ").")
                            .orElse(".")));
    if (outside.isOwed(row)) {
      sentences.add(
          row.certificate().isPresent()
              ? "The revocation is owed elsewhere: have the CA that issued the certificate revoke it. An administrator then records that here."
              : "A revocation is owed elsewhere: this key went to another CA, which must revoke any certificate for it. An administrator then records that here.");
    } else if (row.revocationOwed()) {
      sentences.add(
          "The issuer has not confirmed that, so clients may still accept the certificate.");
    } else {
      history
          .recorded(row.seq())
          .ifPresent(
              act ->
                  sentences.add(
                      "The revocation at the other CA was recorded"
                          + by(act)
                          + ", with the note “"
                          + Text.printable(act.reason())
                          + "”."));
    }
    return sentences;
  }

  /** A reason of RFC 5280, as a clause. */
  static String meaning(RevocationReason reason) {
    return switch (reason) {
      case UNSPECIFIED -> "of a reason that is not stated";
      case KEY_COMPROMISE -> "its key may have leaked";
      case AFFILIATION_CHANGED -> "its holder's name or organization changed";
      case SUPERSEDED -> "another certificate replaced it";
      case CESSATION_OF_OPERATION -> "its host was retired";
      case PRIVILEGE_WITHDRAWN -> "its holder may no longer have it";
    };
  }

  private static String by(RevocationHistory.Act act) {
    return " by " + Text.printable(act.actor()) + " at " + PageText.time(act.time());
  }

  private static String reason(RevocationHistory.Act act) {
    return act.reason().isBlank()
        ? ", with no reason given."
        : ", with the reason “" + Text.printable(act.reason()) + "”.";
  }

  /** A client certificate of ours grants its own names, and anything else the requester's. */
  private List<Fact> names(LedgerRow.Decision decision) {
    Grant grant =
        decision
            .clientCertificate()
            .flatMap(decisions::withCertificate)
            .flatMap(EnrollmentRow::certificate)
            .map(held -> ledger.readAsStored(held.seq(), LedgerRow.Issued.class))
            .flatMap(
                issued ->
                    FormatException.orEmpty(
                        () -> Names.of(Certificate.decode(issued.certificate()))))
            .map(Grant::new)
            .or(() -> requesters.find(decision.requester()).map(Requester::grant))
            .orElse(Grant.NOTHING);
    return Fact.filled(
        Fact.text("Subject asked for", decision.report().subject().orElse("")),
        Fact.text("Names asked for", String.join(", ", decision.report().names())),
        Fact.text(
            "Subject allowed",
            grant.subject().isEmpty() ? "None, or an allowed name as the CN" : grant.subject()),
        Fact.text(
            "Names allowed",
            grant.names().isEmpty() && grant.patterns().isEmpty()
                ? "None"
                : String.join(", ", grant.names())),
        Fact.text("Patterns allowed", String.join(", ", grant.patternTexts())));
  }
}
