package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.RateLimits;
import org.springframework.security.core.AuthenticationException;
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

  /** A name that was typed may be a password, so it goes into no address, log or table. */
  private static final String TYPED_NAME = "__Host-typed-name";

  /** Leads back to the sign-in page, which then has the name that was typed. */
  static void refuse(
      HttpServletRequest request, HttpServletResponse response, AuthenticationException unused)
      throws IOException {
    String name = String.valueOf(request.getParameter("username"));
    if (name.matches("[\\w.@-]{1,64}")) {
      NoteCookie.set(response, TYPED_NAME, name);
    }
    response.sendRedirect(request.getContextPath() + "/login?wrong");
  }

  @GetMapping("/login")
  String login(HttpServletRequest request, HttpServletResponse response, Model model) {
    model
        .addAttribute("ended", NoteCookie.take(request, response, WayBack.ENDED))
        .addAttribute("typedName", NoteCookie.take(request, response, TYPED_NAME))
        .addAttribute("providers", providers.links())
        .addAttribute("passwords", providers.allowPasswords());
    return "login";
  }

  @GetMapping("/password")
  String password(@RequestAttribute Viewer viewer, Model model) {
    model.addAttribute(
        "hasToken", accounts.find(viewer.name()).filter(Accounts.Account::hasToken).isPresent());
    return "password";
  }

  @PostMapping("/password")
  String change(
      @RequestAttribute Viewer viewer,
      @RequestParam String current,
      @RequestParam String password,
      @RequestParam String again,
      @RequestParam(defaultValue = "false") boolean removeToken,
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
      accounts.setPassword(viewer.name(), viewer.name(), password, removeToken);
    } catch (Refusal refusal) {
      return Forms.refuse(next, "/password", refusal);
    }
    request.getSession().invalidate();
    sessions.endAll(viewer.name());
    return "redirect:/login?changed";
  }
}
