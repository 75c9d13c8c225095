package org.kegver.web.internal.pages;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.Refusal;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** What the pages' forms share. */
final class Forms {
  private Forms() {}

  /** Does the work and redirects to the page with its outcome, so a reload repeats nothing. */
  static String act(RedirectAttributes next, String page, Supplier<String> work) {
    try {
      next.addFlashAttribute("done", work.get());
    } catch (Refusal refusal) {
      next.addFlashAttribute("problem", refusal.getMessage());
    }
    return "redirect:" + page;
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
