package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.kegver.web.internal.evidence.AuditPacks;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The download behind the overview's form for an audit. */
@Controller
record PackPage(AuditPacks packs) {
  @GetMapping("/pack")
  void pack(@RequestParam String from, @RequestParam String to, HttpServletResponse response)
      throws IOException {
    packs.send(from, to, response);
  }
}
