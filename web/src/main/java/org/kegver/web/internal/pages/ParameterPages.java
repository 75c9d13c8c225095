package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** The CA's parameter sets. */
@Controller
@RequestMapping("/admin/parameters")
record ParameterPages(ParameterSets sets, ParameterRotation rotation, Clock clock) {
  private static final String PAGE = "/admin/parameters";

  record Card(
      String name,
      String fingerprint,
      PageText.Badge state,
      boolean distrusted,
      List<PageText.Fact> facts) {}

  @GetMapping
  String list(Model model) {
    List<ParameterSets.Stored> all = sets.all();
    Optional<ParameterSets.Stored> current = sets.currentOf(all);
    model.addAttribute(
        "sets", all.stream().map(set -> card(set, current.equals(Optional.of(set)))).toList());
    return "parameters";
  }

  @PostMapping
  String rotate(@RequestAttribute Viewer viewer, RedirectAttributes next) {
    return Forms.act(
        next,
        PAGE,
        () ->
            "New keys now use the parameters "
                + rotation.rotate(viewer.name()).fingerprint()
                + ".");
  }

  @PostMapping("/{fingerprint}/distrust")
  String distrust(
      @PathVariable String fingerprint,
      @RequestParam String from,
      @RequestParam String reason,
      @RequestAttribute Viewer viewer,
      RedirectAttributes next) {
    try {
      sets.distrust(
          viewer.name(),
          fingerprint,
          LocalDate.parse(from.strip()).atStartOfDay(ZoneOffset.UTC).toInstant(),
          reason);
    } catch (Refusal | DateTimeParseException e) {
      next.addFlashAttribute(
          "problem", e instanceof Refusal ? e.getMessage() : "Write a day as 2030-01-31.");
      return "redirect:" + PAGE;
    }
    next.addFlashAttribute(
        "done",
        "The parameters are distrusted. Nothing is revoked yet."
            + (sets.current().isEmpty()
                ? " There are no current parameters now: rotate them."
                : ""));
    return "redirect:/enrollments?distrusted=" + fingerprint;
  }

  private Card card(ParameterSets.Stored set, boolean current) {
    Parameters parameters = set.parameters();
    String other = clock.instant().isBefore(parameters.notBefore()) ? "Next" : "Earlier";
    String use = current ? "Current" : set.ours() ? other : "For audits only";
    PageText.Badge state =
        set.distrustedFrom()
            .map(from -> new PageText.Badge("bad", "Distrusted from " + PageText.time(from)))
            .orElse(new PageText.Badge(current ? "note" : "plain", use));
    return new Card(
        Text.printable(parameters.name()),
        parameters.fingerprint(),
        state,
        set.distrustedFrom().isPresent(),
        List.of(
            PageText.Fact.code("Fingerprint", parameters.fingerprint()),
            PageText.Fact.text("Valid", PageText.validity(parameters)),
            PageText.Fact.text("Group", parameters.groupBits() + " bits")));
  }
}
