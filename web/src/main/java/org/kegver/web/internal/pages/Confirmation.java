package org.kegver.web.internal.pages;

import java.util.List;
import org.springframework.ui.Model;

/**
 * The page that shows what an action will affect, before it is done. Its button sends the same form
 * again, with {@code confirmed=true}.
 *
 * @param effects what will happen, as sentences
 * @param affected the enrollments that the action reaches; the page shows the first 200
 * @param back the path to which Cancel leads
 */
record Confirmation(
    String title, List<String> effects, List<EnrollmentLine> affected, String button, String back) {
  static final int MAX_SHOWN = 200;

  /** Returns the name of the view. */
  String show(Model model) {
    model
        .addAttribute("confirmation", this)
        .addAttribute("lines", affected.stream().limit(MAX_SHOWN).toList())
        .addAttribute("action", Forms.request().getServletPath())
        .addAttribute("fields", Forms.fields());
    return "confirm";
  }
}
