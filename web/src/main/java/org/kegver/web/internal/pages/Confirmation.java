package org.kegver.web.internal.pages;

import java.util.List;
import java.util.Map;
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
    return show(model, Map.of());
  }

  /** The button also sends these fields, with which a handler can tell what the page showed. */
  String show(Model model, Map<String, String> more) {
    Map<String, String> fields = Forms.fields();
    fields.putAll(more);
    model
        .addAttribute("confirmation", this)
        .addAttribute("lines", affected.stream().limit(MAX_SHOWN).toList())
        .addAttribute("action", Forms.request().getServletPath())
        .addAttribute("fields", fields);
    return "confirm";
  }
}
