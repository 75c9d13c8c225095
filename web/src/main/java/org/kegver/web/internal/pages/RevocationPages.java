package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Reasons;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.OutsideRevocations;
import org.kegver.web.internal.enroll.RevocationTargets;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** The forms of an enrollment's page. Each first shows what it will affect. */
@Controller
record RevocationPages(
    EnrollmentSearch search,
    Revocations revocations,
    RevocationTargets targets,
    OutsideRevocations outside,
    KeyHistory keys,
    Requesters requesters,
    Teams teams) {

  @PostMapping("/admin/enrollments/{id}/compromise")
  String compromise(
      @PathVariable long id,
      @RequestParam(defaultValue = "") String reason,
      @RequestParam(defaultValue = "false") boolean onlyThisKey,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    Actor actor = viewer.actor(teams);
    EnrollmentRow row = search.get(actor, id).row();
    String keyHash = row.keyHash().orElseThrow(() -> Refusal.notFound("key"));
    Supplier<RevocationTargets.Target> target = () -> targets.key(keyHash, !onlyThisKey);
    // A team that reaches too far gets the status 403, and not a redirect.
    revocations.preview(actor, target.get());
    return answer(
        id,
        next,
        () -> {
          String note = Reasons.checked(reason);
          return confirmed
              ? done(
                  id,
                  next,
                  revocations.revoke(actor, note, target),
                  "The key is marked as compromised. ")
              : ask(actor, row, target.get(), model, next);
        });
  }

  @PostMapping("/admin/enrollments/{id}/revoke")
  String revoke(
      @PathVariable long id,
      @RequestParam(defaultValue = "") String crlReason,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    Actor actor = viewer.actor(teams);
    EnrollmentRow row = search.get(actor, id).row();
    return answer(
        id,
        next,
        () -> {
          RevocationReason reason = RevocationReason.parse(Reasons.checked(crlReason));
          Supplier<RevocationTargets.Target> target =
              () -> targets.enrollment(search.get(actor, id).row(), reason);
          return confirmed
              ? done(id, next, revocations.revoke(actor, reason.toString(), target), "")
              : ask(actor, row, target.get(), model, next);
        });
  }

  @PostMapping("/admin/enrollments/{id}/revoked-elsewhere")
  String recordRevocation(
      @PathVariable long id,
      @RequestParam(defaultValue = "") String note,
      @RequestParam(defaultValue = "") String serials,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    EnrollmentSearch.Hit hit = search.get(viewer.actor(teams), id);
    List<String> revoked = Forms.words(serials);
    return answer(
        id,
        next,
        () -> {
          String words = Reasons.checked(note);
          if (!confirmed && outside.check(hit.row(), revoked)) {
            List<String> effects =
                List.of(
                    revoked.isEmpty()
                        ? "The ledger will record your word that the other CA has no valid certificate for this key."
                        : "The ledger will record your word that the other CA has revoked "
                            + serialNumbers(revoked)
                            + ".",
                    "The enrollment will leave the list of owed revocations. The service does not check that CA's CRL.");
            return new Confirmation(
                    "Record the revocation?",
                    effects,
                    List.of(EnrollmentLine.of(hit)),
                    "Record it",
                    page(id))
                .show(model);
          }
          return Forms.act(
              next,
              page(id),
              () ->
                  confirmed && outside.record(viewer.name(), id, revoked, words)
                      ? "The revocation is recorded, and no longer owed."
                      : "Nothing changed: this revocation was no longer owed.");
        });
  }

  private String ask(
      Actor actor,
      EnrollmentRow from,
      RevocationTargets.Target target,
      Model model,
      RedirectAttributes next) {
    Revocations.Outcome outcome = revocations.preview(actor, target);
    if (!outcome.changes()) {
      return done(from.seq(), next, outcome, "");
    }
    boolean marks = !target.keys().isEmpty();
    List<String> effects = new ArrayList<>();
    if (from.state() == EnrollmentState.REFUSED && !target.enrollments().isEmpty()) {
      effects.add(
          "This request was refused, but its key is in use. Anyone can put another's key into a request, so make sure that the key has really leaked.");
    }
    if (marks) {
      effects.add(
          target.keys().size() == 1
              ? "This key will be refused for good."
              : "All "
                  + target.keys().size()
                  + " keys in this line of renewals will be refused for good.");
    } else {
      effects.add(
          "The reason will be "
              + target.reason()
              + ". Its holder can no longer renew with this certificate.");
    }
    effects.addAll(byRequester(actor, target, outcome));
    if (outcome.certificates().isEmpty()) {
      effects.add("The service knows no unexpired certificate that this revokes.");
    }
    if (outcome.elsewhere() > 0) {
      effects.add(
          "Another CA may have certificates that the service has not seen. You must have those revoked there.");
    }
    if (marks && !target.enrollments().isEmpty()) {
      effects.add("A renewal that is made before you confirm will be revoked too.");
    }
    return new Confirmation(
            marks ? "Mark this key as compromised?" : "Revoke this certificate?",
            effects,
            target.enrollments().stream()
                .map(row -> EnrollmentLine.of(search.get(actor, row.seq())))
                .toList(),
            marks ? "Mark and revoke" : "Revoke",
            page(from.seq()))
        .show(model);
  }

  /** One sentence for each requester, even one whose certificates have all expired. */
  private List<String> byRequester(
      Actor actor, RevocationTargets.Target target, Revocations.Outcome outcome) {
    return Stream.concat(
            target.enrollments().stream().map(EnrollmentRow::requesterId),
            target.keys().stream()
                .flatMap(key -> keys.find(key).stream())
                .map(KeyHistory.Known::requesterId))
        .distinct()
        .map(
            id -> {
              List<String> serials =
                  outcome.certificates().stream()
                      .filter(one -> one.row().requesterId().equals(id))
                      .map(one -> one.serial() + (one.already() ? " (ordered before)" : ""))
                      .toList();
              return "The requester "
                  + EnrollmentFacts.requesterName(requesters, actor, id)
                  + (serials.isEmpty()
                      ? " loses the use of its key."
                      : " loses " + serialNumbers(serials) + ".");
            })
        .toList();
  }

  private static String serialNumbers(List<String> serials) {
    return (serials.size() == 1
            ? "the certificate with the serial number "
            : "the certificates with the serial numbers ")
        + Text.printable(String.join(", ", serials));
  }

  private static String done(
      long id, RedirectAttributes next, Revocations.Outcome outcome, String opening) {
    List<String> sentences = new ArrayList<>();
    if (!outcome.changes()) {
      sentences.add("Nothing changed: this was done before.");
    } else if (outcome.revoked() > 0 || outcome.owed() == 0) {
      sentences.add(opening + Text.count(outcome.revoked(), "certificate") + " revoked.");
    } else {
      sentences.add(opening + "The order to revoke is recorded.");
    }
    if (outcome.owed() > 0) {
      sentences.add(
          "The issuing CA has yet to revoke " + Text.count(outcome.owed(), "certificate") + ".");
    }
    if (outcome.elsewhere() > 0) {
      sentences.add(
          "Another CA may have certificates that the service has not seen; revoke those there.");
    }
    return Forms.act(next, page(id), () -> String.join(" ", sentences));
  }

  private static String answer(long id, RedirectAttributes next, Supplier<String> view) {
    try {
      return view.get();
    } catch (Refusal refusal) {
      return Forms.refuse(next, page(id), refusal);
    }
  }

  private static String page(long id) {
    return "/enrollments/" + id;
  }
}
