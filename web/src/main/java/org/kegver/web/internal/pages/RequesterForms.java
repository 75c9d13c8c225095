package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Reasons;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.RevocationTargets;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.RequesterSearch;
import org.kegver.web.internal.requester.RequesterSearch.Selection;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Finds requesters, and acts on one of them or on all that a search has found. */
@Controller
@RequestMapping(CodePages.PAGE)
record RequesterForms(
    Requesters requesters,
    RequesterSearch search,
    Teams teams,
    RevocationTargets targets,
    Revocations revocations,
    EnrollmentSearch enrollments) {
  /** Codes, tokens and first passwords all have 40 hex digits, and a paste may miss the prefix. */
  private static final Pattern SECRET = Pattern.compile("(?i)kgv_|[0-9a-f]{32}");

  private static final Pattern CODE = Pattern.compile("[0-9a-f]{40}");
  private static final int MAX_TEXT = 300;
  private static final String SHOWN = "shown";

  /** The search is a post, since people paste codes into it, and those must reach no address. */
  @PostMapping("/find")
  String find(
      @RequestParam(defaultValue = "") String q,
      @RequestAttribute Viewer viewer,
      RedirectAttributes next) {
    if (q.length() > MAX_TEXT) {
      next.addFlashAttribute("problem", "A search has at most " + MAX_TEXT + " characters.");
      return "redirect:" + CodePages.PAGE;
    }
    if (!SECRET.matcher(q).find()) {
      return "redirect:" + page(new Selection("", "", q.strip())) + "#requesters";
    }
    Optional<Requester> holder =
        CODE.matcher(q)
            .results()
            .findFirst()
            .flatMap(digits -> requesters.withCode(Requesters.CODE_PREFIX + digits.group()))
            .or(() -> requesters.find(q.strip()))
            .filter(viewer.actor(teams)::reaches);
    if (holder.isEmpty()) {
      next.addFlashAttribute("problem", "No requester has this code.");
      return "redirect:" + CodePages.PAGE;
    }
    return "redirect:" + page(new Selection(holder.orElseThrow().id(), "", "")) + "#requesters";
  }

  @PostMapping("/reset-attempts")
  String reset(@RequestParam String id, @RequestAttribute Viewer viewer, RedirectAttributes next) {
    Actor actor = viewer.actor(teams);
    return Forms.act(
        next,
        page(new Selection(id, "", "")),
        () -> {
          if (requesters.get(actor, id).attempts() == 0) {
            return "Nothing changed: the attempts of " + id + " were at 0.";
          }
          requesters.resetAttempts(actor, id);
          return "The attempts of " + id + " are back at 0.";
        });
  }

  @PostMapping("/disable")
  String disable(
      @RequestParam(defaultValue = "") String id,
      @RequestParam(defaultValue = "") String batch,
      @RequestParam(defaultValue = "") String q,
      @RequestParam Optional<Long> before,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestParam Optional<String> shown,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    Actor actor = viewer.actor(teams);
    Selection which = new Selection(id, batch, q);
    try {
      List<Requester> open = enabled(chosen(actor, which, before));
      if (open.isEmpty()) {
        throw Refusal.badInput("Nothing changed: whatever you chose was already disabled.");
      }
      String count = Text.count(open.size(), "requester");
      if (!confirmed || hasChanged(shown, open, model)) {
        List<String> effects =
            List.of(
                disabling(open),
                "No certificate is revoked, so each stays valid until it expires.");
        return new Confirmation(
                "Disable " + count + "?", effects, List.of(), "Disable for good", page(which))
            .show(model, Map.of(SHOWN, digest(open)));
      }
      requesters.disable(actor, open);
      next.addFlashAttribute(
          "done",
          count + (open.size() == 1 ? " is" : " are") + " disabled. No certificate was revoked.");
      return "redirect:" + page(which);
    } catch (Refusal refusal) {
      return Forms.refuse(next, page(which), refusal);
    }
  }

  @PostMapping("/revoke")
  String revoke(
      @RequestParam(defaultValue = "") String id,
      @RequestParam(defaultValue = "") String batch,
      @RequestParam(defaultValue = "") String q,
      @RequestParam Optional<Long> before,
      @RequestParam(defaultValue = "") String reason,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestParam Optional<String> shown,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    Actor actor = viewer.actor(teams);
    Selection which = new Selection(id, batch, q);
    try {
      RevocationReason why = RevocationReason.parse(Reasons.checked(reason));
      List<Requester> all = chosen(actor, which, before);
      RevocationTargets.Target target = target(actor, all, why);
      Revocations.Outcome planned = revocations.preview(actor, target);
      if (!planned.changes() && planned.elsewhere() == 0 && enabled(all).isEmpty()) {
        throw Refusal.badInput(
            "Nothing changed: whatever you chose was already disabled, and has no certificate left to revoke.");
      }
      if (!confirmed || hasChanged(shown, all, model)) {
        return preview(actor, all, target, planned, page(which))
            .show(model, Map.of(SHOWN, digest(all)));
      }
      // Disabled first, so that none of them can renew in between.
      requesters.disable(actor, all);
      Revocations.Outcome done =
          revocations.revoke(actor, why.toString(), () -> target(actor, all, why));
      next.addFlashAttribute(
          "done",
          Text.count(enabled(all).size(), "requester")
              + " disabled, and "
              + Text.count(fresh(done), "certificate")
              + " revoked."
              + (done.owed() == 0 ? "" : " The CA has yet to confirm " + done.owed() + " of them.")
              + (done.elsewhere() == 0 ? "" : " " + elsewhere(done)));
      return "redirect:" + page(which);
    } catch (Refusal refusal) {
      return Forms.refuse(next, page(which), refusal);
    }
  }

  private Confirmation preview(
      Actor actor,
      List<Requester> all,
      RevocationTargets.Target target,
      Revocations.Outcome planned,
      String back) {
    List<String> effects = new ArrayList<>();
    effects.add(
        Text.count(fresh(planned), "certificate")
            + " will be revoked, with the reason "
            + target.reason()
            + ".");
    if (planned.elsewhere() > 0) {
      effects.add(elsewhere(planned));
    }
    if (!target.keys().isEmpty()) {
      effects.add(
          Text.count(target.keys().size(), "key")
              + " will be marked as compromised, and never be certified again.");
    }
    if (!enabled(all).isEmpty()) {
      effects.add(disabling(enabled(all)));
    }
    return new Confirmation(
        "Revoke the certificates of " + Text.count(all.size(), "requester") + "?",
        effects,
        target.enrollments().stream()
            .filter(row -> row.revokedAt().isEmpty() || !target.keys().isEmpty())
            .limit(Confirmation.MAX_SHOWN + 1L)
            .map(row -> EnrollmentLine.of(enrollments.get(actor, row.seq())))
            .toList(),
        "Disable and revoke for good",
        back);
  }

  /** The list's form has the row before which it looked, so no newer requester is hit unseen. */
  private List<Requester> chosen(Actor actor, Selection which, Optional<Long> before) {
    if (which.isAll()) {
      throw Refusal.badInput("Find the requesters first.");
    }
    List<Requester> found =
        search.find(actor, which, before.orElse(Long.MAX_VALUE), Requesters.MAX_BATCH + 1);
    if (found.isEmpty()) {
      throw Refusal.notFound("requester");
    }
    if (found.size() > Requesters.MAX_BATCH) {
      throw Refusal.badInput(
          "This finds more than "
              + Text.count(Requesters.MAX_BATCH, "requester")
              + ". Narrow the search.");
    }
    return found;
  }

  private RevocationTargets.Target target(
      Actor actor, List<Requester> all, RevocationReason reason) {
    Set<String> keys = new LinkedHashSet<>();
    Map<Long, EnrollmentRow> rows = new TreeMap<>();
    for (Requester requester : all) {
      RevocationTargets.Target one = targets.requester(actor, requester.id(), reason);
      keys.addAll(one.keys());
      one.enrollments().forEach(row -> rows.put(row.seq(), row));
    }
    return new RevocationTargets.Target(reason, keys, List.copyOf(rows.values()), Optional.empty());
  }

  /** An older code with a pattern joins the search for a host once it enrolls that host. */
  private static boolean hasChanged(Optional<String> shown, List<Requester> now, Model model) {
    boolean changed = shown.filter(before -> !before.equals(digest(now))).isPresent();
    if (changed) {
      model.addAttribute("problem", "The search now finds other requesters. Read this page again.");
    }
    return changed;
  }

  private static String digest(List<Requester> all) {
    return Bytes.utf8(all.stream().map(Requester::id).collect(Collectors.joining("\n")))
        .sha256()
        .hex();
  }

  private static List<Requester> enabled(List<Requester> all) {
    return all.stream().filter(one -> !one.disabled()).toList();
  }

  private static long fresh(Revocations.Outcome outcome) {
    return outcome.certificates().stream().filter(one -> !one.already()).count();
  }

  private static String elsewhere(Revocations.Outcome outcome) {
    return "You must revoke the certificates of "
        + Text.count(outcome.elsewhere(), "enrollment")
        + " at the CA that issued them.";
  }

  private static String disabling(List<Requester> open) {
    return open.stream()
        .map(one -> Text.printable(one.label().isEmpty() ? one.id() : one.label()))
        .collect(Collectors.joining(", ", "These can never enroll or renew again: ", "."));
  }

  private static String page(Selection which) {
    return CodePages.PAGE + "?" + CodePages.query(which);
  }
}
