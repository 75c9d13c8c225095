package org.kegver.web.internal.pages;

import java.util.function.Supplier;
import org.kegver.web.internal.Refusal;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** What the administrator's forms share. */
final class AdminForms {
  private AdminForms() {}

  /** Does the work and redirects to the page with its outcome, so a reload repeats nothing. */
  static String act(RedirectAttributes next, String page, Supplier<String> work) {
    try {
      next.addFlashAttribute("done", work.get());
    } catch (Refusal refusal) {
      next.addFlashAttribute("problem", refusal.getMessage());
    }
    return "redirect:" + page;
  }
}
