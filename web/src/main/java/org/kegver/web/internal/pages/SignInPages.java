package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletRequest;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.RateLimits;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Signing in, and one's own password. */
@Controller
record SignInPages(
    OidcProviders providers, LocalSessions sessions, Accounts accounts, RateLimits limits) {

  @GetMapping("/login")
  String login(Model model) {
    model
        .addAttribute("providers", providers.links())
        .addAttribute("passwords", providers.allowPasswords());
    return "login";
  }

  @GetMapping("/password")
  String password() {
    return "password";
  }

  @PostMapping("/password")
  String change(
      @RequestAttribute Viewer viewer,
      @RequestParam String current,
      @RequestParam String password,
      @RequestParam String again,
      HttpServletRequest request,
      RedirectAttributes next) {
    try {
      limits.countFailure(request.getRemoteAddr());
      if (!viewer.local() || !accounts.hasPassword(viewer.name(), current)) {
        throw Refusal.badInput("The current password is wrong.");
      }
      limits.forgiveFailure(request.getRemoteAddr());
      if (!password.equals(again)) {
        throw Refusal.badInput("The two new passwords differ.");
      }
      accounts.setPassword(viewer.name(), viewer.name(), password);
    } catch (Refusal refusal) {
      next.addFlashAttribute("problem", refusal.getMessage());
      return "redirect:/password";
    }
    request.getSession().invalidate();
    sessions.endAll(viewer.name());
    return "redirect:/login?changed";
  }
}
