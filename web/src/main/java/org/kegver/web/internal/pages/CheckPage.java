package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.kegver.KeyType;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.PolicyInForce;
import org.kegver.web.internal.enroll.Verifications;
import org.kegver.web.internal.pages.PageText.Fact;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Teams;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.multipart.MultipartFile;

/** Checks any request. Nothing is recorded or issued. */
@Controller
record CheckPage(
    Verifications verifications,
    PolicyInForce policy,
    ParameterSets sets,
    KeyHistory keys,
    KeyOwners owners,
    Teams teams) {
  private static final String UNRELIABLE = "Do not rely on this key";
  private static final Pattern REQUEST_BLOCK =
      Pattern.compile(
          "-++BEGIN (?:NEW )?CERTIFICATE REQUEST-++[^-]*+(?:-++END (?:NEW )?CERTIFICATE REQUEST-*+)?");

  @GetMapping("/check")
  String form() {
    return "check";
  }

  @PostMapping("/check")
  String check(
      @RequestParam(defaultValue = "") String text,
      @RequestParam Optional<MultipartFile> file,
      @RequestAttribute Viewer viewer,
      HttpServletResponse response,
      Model model)
      throws IOException {
    boolean kept = isOnlyARequest(text);
    model
        .addAttribute("pasted", kept ? text : "")
        .addAttribute("withheld", !kept && !text.isBlank());
    byte[] request;
    try {
      request = Forms.textOrFile("a request", text, file);
    } catch (Refusal refusal) {
      response.setStatus(refusal.status().value());
      model.addAttribute("problem", refusal.getMessage());
      return "check";
    }
    // Use the default policy, so that an offline request is explained and not just refused.
    Ruling ruling =
        verifications.queued(
            () ->
                policy
                    .rules()
                    .apply(Mode.IF_PRESENT, request, verifications.verifier().verify(request)));
    Report report = ruling.report().orElseThrow();
    Optional<ParameterSets.Stored> set = report.parametersFingerprint().flatMap(sets::find);
    List<String> warnings =
        new ArrayList<>(ruling.findings().stream().map(Finding::toString).toList());
    if (set.flatMap(ParameterSets.Stored::distrustedFrom).isPresent()) {
      warnings.add("The CA has distrusted these parameters, and takes no new key under them.");
    }
    boolean compromised = report.keyHash().filter(keys::isCompromised).isPresent();
    if (compromised) {
      warnings.add("An administrator has marked this key as compromised.");
    }
    Optional<KeyOwners.Owner> owner =
        report.keyHash().flatMap(key -> owners.of(viewer.actor(teams), key));
    boolean online = report.mode().equals(Optional.of(Report.Mode.ONLINE));
    String tone = !report.isOk() || !warnings.isEmpty() ? "bad" : online ? "online" : "offline";
    model
        .addAttribute("tone", tone)
        .addAttribute("verified", report.isOk())
        .addAttribute("owner", owner.orElse(null))
        .addAttribute("headline", compromised ? UNRELIABLE : headline(report, online, warnings))
        .addAttribute("reason", reason(report, owner))
        .addAttribute("warnings", warnings)
        .addAttribute(
            "explanation",
            ChecksView.of(
                report, request, Policy.DEFAULT, set.map(ParameterSets.Stored::parameters)))
        .addAttribute("facts", facts(report));
    return "check";
  }

  /** Nothing else is shown again, since it may be a private key that was pasted by mistake. */
  static boolean isOnlyARequest(String text) {
    String stripped = text.strip();
    return REQUEST_BLOCK.matcher(stripped).matches()
        || (!stripped.contains("-----")
            && Request.tryRead(Bytes.utf8(stripped).toArray()).isPresent());
  }

  private static String headline(Report report, boolean online, List<String> warnings) {
    if (!report.isOk()) {
      return "Not verified";
    }
    if (!warnings.isEmpty()) {
      return UNRELIABLE;
    }
    return online ? "Verified online" : "Made offline, which proves less";
  }

  /** A plain CSR for another CA has no transcript by design, so its key need not be replaced. */
  private static String reason(Report report, Optional<KeyOwners.Owner> owner) {
    return owner
        .filter(first -> first.verified() && report.verdict() == Verdict.NO_TRANSCRIPT)
        .map(
            first ->
                "This request has no transcript, but its key was verified in enrollment "
                    + first.id()
                    + ".")
        .orElseGet(() -> PageText.plain(report.reason()));
  }

  private static List<Fact> facts(Report report) {
    return Fact.filled(
        Fact.text("Subject", report.subject().map(PageText::subject).orElse("")),
        Fact.text("Names", String.join(", ", report.names())),
        Fact.text("Key type", report.keyType().map(KeyType::code).orElse("")),
        Fact.keyHash(report.keyHash().orElse("")),
        Fact.code("Verdict on the proof", report.verdict().code()));
  }
}
