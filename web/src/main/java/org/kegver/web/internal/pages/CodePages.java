package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletResponse;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.ca.internal.evidence.Csv;
import org.kegver.internal.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Enrollment codes, and the requesters that hold them. */
@Controller
@RequestMapping("/admin/codes")
final class CodePages {
  private static final String PAGE = "/admin/codes";
  private static final int SIZE = 50;

  record Line(
      String id,
      String label,
      String grant,
      String expires,
      String uses,
      int attempts,
      boolean disabled,
      Show.Badge state) {}

  private final Requesters requesters;
  private final Clock clock;

  CodePages(Requesters requesters, Clock clock) {
    this.requesters = requesters;
    this.clock = clock;
  }

  @GetMapping
  String list(
      @RequestParam Optional<Long> before,
      @RequestParam(defaultValue = "") String id,
      Model model) {
    List<Requester> found =
        id.isBlank()
            ? requesters.before(before.orElse(Long.MAX_VALUE), SIZE + 1)
            : requesters.find(id.strip()).stream().toList();
    model
        .addAttribute("lines", found.stream().limit(SIZE).map(this::line).toList())
        .addAttribute("id", id)
        .addAttribute("older", found.size() > SIZE ? found.get(SIZE - 1).seq() : null);
    return "codes";
  }

  @PostMapping
  String one(
      @RequestParam String label,
      @RequestParam String subject,
      @RequestParam String names,
      @RequestParam int days,
      @RequestParam int uses,
      @RequestAttribute Viewer viewer,
      HttpServletResponse response,
      Model model) {
    return create(
        viewer,
        response,
        model,
        () ->
            List.of(
                new Requesters.Order(
                    label.strip(),
                    Grant.parse(subject.strip(), words(names)),
                    Duration.ofDays(days),
                    uses)));
  }

  @PostMapping("/bulk")
  String bulk(
      @RequestParam String devices,
      @RequestParam int days,
      @RequestParam int uses,
      @RequestAttribute Viewer viewer,
      HttpServletResponse response,
      Model model) {
    return create(
        viewer,
        response,
        model,
        () -> {
          List<Requesters.Order> orders = new ArrayList<>();
          List<String> lines = devices.lines().toList();
          for (int line = 0; line < lines.size(); line++) {
            List<String> names = words(lines.get(line));
            try {
              if (!names.isEmpty()) {
                orders.add(
                    new Requesters.Order("", Grant.parse("", names), Duration.ofDays(days), uses));
              }
            } catch (Refusal refusal) {
              throw Refusal.badInput("Line " + (line + 1) + ": " + refusal.getMessage());
            }
          }
          return orders;
        });
  }

  @PostMapping("/reset-attempts")
  String reset(@RequestParam String id, @RequestAttribute Viewer viewer, RedirectAttributes next) {
    return Forms.act(
        next,
        PAGE,
        () -> {
          requesters.resetAttempts(viewer.name(), id);
          return "The attempts of " + id + " are back at 0.";
        });
  }

  @PostMapping("/disable")
  String disable(
      @RequestParam String id, @RequestAttribute Viewer viewer, RedirectAttributes next) {
    return Forms.act(
        next,
        PAGE,
        () -> {
          requesters.disable(viewer.name(), id);
          return id + " is disabled. Its certificates are not revoked.";
        });
  }

  /** The codes are in this one answer. A redirect would have to store them in the session. */
  private String create(
      Viewer viewer,
      HttpServletResponse response,
      Model model,
      Supplier<List<Requesters.Order>> orders) {
    try {
      List<Requesters.Created> made = requesters.create(viewer.name(), orders.get());
      String csv =
          Csv.row(List.of("requester", "label", "code"))
              + made.stream()
                  .map(
                      each ->
                          Csv.row(
                              List.of(
                                  each.requester().id(), each.requester().label(), each.code())))
                  .collect(Collectors.joining());
      model
          .addAttribute("title", Text.count(made.size(), "new enrollment code"))
          .addAttribute("back", PAGE)
          .addAttribute(
              "secrets",
              made.stream()
                  .map(
                      each -> Show.Fact.code(Text.printable(each.requester().label()), each.code()))
                  .toList())
          .addAttribute(
              "csv", Base64.getEncoder().encodeToString(csv.getBytes(StandardCharsets.UTF_8)));
      return "secrets";
    } catch (Refusal refusal) {
      response.setStatus(refusal.status().value());
      model.addAttribute("problem", refusal.getMessage() + " No code was made.");
      return list(Optional.empty(), "", model);
    }
  }

  private static List<String> words(String text) {
    return Arrays.stream(text.split("[\\s\\h,;]+", -1)).filter(word -> !word.isEmpty()).toList();
  }

  private Line line(Requester requester) {
    Optional<Requester.Code> code = requester.code();
    String grant =
        Stream.concat(Stream.of(requester.grant().subject()), requester.grant().names().stream())
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    return new Line(
        requester.id(),
        Text.printable(requester.label()),
        Text.printable(grant),
        code.map(limits -> Show.time(limits.expiresAt())).orElse("–"),
        code.map(limits -> limits.uses() + " of " + limits.maxUses()).orElse("–"),
        requester.attempts(),
        requester.disabled(),
        state(requester));
  }

  private Show.Badge state(Requester requester) {
    if (requester.disabled()) {
      return new Show.Badge("bad", "Disabled");
    }
    return new Show.Badge(
        "plain",
        requester
            .code()
            .map(
                code ->
                    code.uses() >= code.maxUses()
                        ? "Used up"
                        : clock.instant().isAfter(code.expiresAt()) ? "Expired" : "Open")
            .orElse("No code"));
  }
}
