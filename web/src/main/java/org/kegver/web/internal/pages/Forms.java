package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.Refusal;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** What the pages' forms share. */
final class Forms {
  private static final Set<String> PASSWORDS = Set.of("current", "password", "again");

  private Forms() {}

  /**
   * Does the work and redirects to the page with its outcome, so a reload repeats nothing. After a
   * refusal, the page has the form's fields in {@code typed}.
   */
  static String act(RedirectAttributes next, String page, Supplier<String> work) {
    try {
      next.addFlashAttribute("done", work.get());
    } catch (Refusal refusal) {
      return refuse(next, page, refusal);
    }
    return "redirect:" + page;
  }

  /** Redirects to the page, which gets the reason, and the form's fields in {@code typed}. */
  static String refuse(RedirectAttributes next, String page, Refusal refusal) {
    Map<String, String> typed = new LinkedHashMap<>(fields());
    typed.keySet().removeAll(PASSWORDS);
    next.addFlashAttribute("problem", refusal.getMessage()).addFlashAttribute("typed", typed);
    return "redirect:" + page;
  }

  /** The fields of the form that is being answered, without the CSRF token and a confirmation. */
  static Map<String, String> fields() {
    Map<String, String> fields = new LinkedHashMap<>();
    request().getParameterMap().forEach((name, values) -> fields.put(name, values[0]));
    fields.keySet().removeAll(Set.of("_csrf", "confirmed"));
    return fields;
  }

  static HttpServletRequest request() {
    return ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes())
        .getRequest();
  }

  /** The items of a field that takes a list. */
  static List<String> words(String text) {
    return Arrays.stream(text.split("[\\s\\h,;]+", -1)).filter(word -> !word.isEmpty()).toList();
  }

  /** The contents of a form that takes either pasted text or a file. */
  static byte[] textOrFile(String what, String text, Optional<MultipartFile> file)
      throws IOException {
    Optional<MultipartFile> chosen = file.filter(upload -> !upload.isEmpty());
    if (chosen.isPresent() != text.isBlank()) {
      throw Refusal.badInput(
          chosen.isPresent()
              ? "Give a file or pasted text, not both."
              : "Paste " + what + ", or choose a file that is not empty.");
    }
    return chosen.isPresent() ? chosen.orElseThrow().getBytes() : Bytes.utf8(text).toArray();
  }
}
