package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.kegver.Parameters;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.search.EnrollmentFilter;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.kegver.web.internal.search.OverviewCounts;
import org.kegver.web.internal.search.Query;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;

/** How keys were made in a period, and what needs attention. */
@Controller
record OverviewPage(
    OverviewCounts figures,
    EnrollmentSearch search,
    ParameterSets sets,
    Requesters requesters,
    Clock clock,
    IssuerAttention issuers,
    ExpiryAttention expiries,
    LedgerAttention ledger) {
  private static final List<Integer> PERIODS = List.of(30, 90, 360);
  private static final Duration EXPIRY_WARNING = Duration.ofDays(180);
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final int LATEST = 6;

  record Tile(EnrollmentKind kind, String count, String share, String note) {}

  record VerdictLine(String verdict, String count, String points, String link) {}

  record Attention(String tone, String title, String note, String link) {}

  record TicketLine(String requester, String label, int count, String latest, int attempts) {}

  @GetMapping("/")
  String overview(
      @RequestParam(defaultValue = "30") int days, @RequestAttribute Viewer viewer, Model model) {
    // Sign-in leads here, and the overview counts everyone's enrollments.
    if (viewer.team()) {
      return "redirect:/enrollments";
    }
    long first = firstDay(days);
    List<OverviewCounts.Count> counts = figures.days(first, first + days - 1);
    int step = days / Chart.BARS;
    long all = sum(counts, count -> true);
    Function<EnrollmentKind, Long> total =
        kind ->
            sum(counts, count -> EnrollmentKind.of(count.decision(), count.assurance()) == kind);
    long allowed = all - total.apply(EnrollmentKind.REFUSED);
    List<Tile> tiles =
        Arrays.stream(EnrollmentKind.values())
            .map(kind -> tile(kind, total.apply(kind), all))
            .toList();
    model
        .addAttribute("days", days)
        .addAttribute("periods", PERIODS)
        .addAttribute("tiles", tiles)
        .addAttribute("quiet", all == 0)
        .addAttribute("allowed", Text.count(allowed, "allowed enrollment"))
        .addAttribute("onlineShare", PageText.percent(total.apply(EnrollmentKind.ONLINE), allowed))
        .addAttribute(
            "offlineShare", PageText.percent(total.apply(EnrollmentKind.OFFLINE), allowed))
        .addAttribute("chart", Chart.of(counts, first, step))
        .addAttribute("verdicts", verdicts(counts, first, step))
        .addAttribute("attention", attention(counts, days, viewer))
        .addAttribute(
            "lines",
            search
                .find(Actor.unlimited(viewer.name()), Query.parse(Map.of()), LATEST)
                .hits()
                .stream()
                .map(PageText.Line::of)
                .toList());
    return "overview";
  }

  @GetMapping("/tickets")
  String tickets(@RequestParam(defaultValue = "30") int days, Model model) {
    List<OverviewCounts.Abandoned> abandoned =
        figures.abandoned(firstDay(days) * DAY, clock.instant());
    List<TicketLine> lines =
        abandoned.stream()
            .collect(
                Collectors.groupingBy(
                    OverviewCounts.Abandoned::requesterId, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(this::ticketLine)
            .sorted(Comparator.comparingInt(TicketLine::count).reversed())
            .toList();
    model
        .addAttribute("days", days)
        .addAttribute("lines", lines)
        .addAttribute("capped", abandoned.size() == OverviewCounts.CAP);
    return "tickets";
  }

  private TicketLine ticketLine(List<OverviewCounts.Abandoned> tickets) {
    Requester requester = requesters.get(tickets.get(0).requesterId());
    return new TicketLine(
        requester.id(),
        Text.printable(requester.label()),
        tickets.size(),
        PageText.time(tickets.get(0).issuedAt()),
        requester.attempts());
  }

  private long firstDay(int days) {
    if (!PERIODS.contains(days)) {
      throw Refusal.badInput("The period is one of " + PERIODS + " days.");
    }
    return Math.floorDiv(clock.millis(), DAY) - days + 1;
  }

  private static Tile tile(EnrollmentKind kind, long count, long all) {
    String note =
        switch (kind) {
          case ONLINE -> "Made with the CA's fresh randomness";
          case OFFLINE -> "Well formed, but may be predictable";
          case UNPROVED -> "Nothing shows how the key was made";
          case REFUSED -> "Failed a check or a rule of the CA";
        };
    return new Tile(kind, PageText.number(count), PageText.percent(count, all), note);
  }

  private static List<VerdictLine> verdicts(
      List<OverviewCounts.Count> counts, long first, int step) {
    return counts.stream()
        .collect(
            Collectors.groupingBy(OverviewCounts.Count::verdict, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .sorted(Comparator.comparingLong(group -> -sum(group, count -> true)))
        .map(
            group ->
                new VerdictLine(
                    group.get(0).verdict(),
                    PageText.number(sum(group, count -> true)),
                    Chart.line(group, first, step),
                    "/enrollments?verdict="
                        + PageText.query(group.get(0).verdict())
                        + "&from="
                        + LocalDate.ofEpochDay(first)))
        .toList();
  }

  private List<Attention> attention(List<OverviewCounts.Count> counts, int days, Viewer viewer) {
    long first = firstDay(days);
    String since = "&from=" + LocalDate.ofEpochDay(first);
    List<Attention> items = new ArrayList<>(ledger.items());
    items.addAll(parameters(viewer.admin() ? "/admin/parameters" : ""));
    items.addAll(issuers.items());
    items.addAll(expiries.items());
    add(
        items,
        figures.count(EnrollmentFilter.REVOCATION_OWED, Long.MIN_VALUE),
        "revocation",
        new Attention(
            "bad",
            " still owed",
            "Clients may still accept the certificate: its CA has not confirmed the revocation.",
            "/enrollments?only=revocation-owed"));
    add(
        items,
        sum(counts, count -> count.decision().equals("key-reused")),
        "request",
        new Attention(
            "bad",
            " with a reused key",
            "The key belongs to another requester or other names.",
            "/enrollments?only=reused" + since));
    add(
        items,
        figures.count(EnrollmentFilter.FALLBACK, first * DAY),
        "fallback",
        new Attention(
            "bad",
            " to a key without proof",
            "The requester or one of the names had a verified key before.",
            "/enrollments?only=fallback" + since));
    add(
        items,
        figures.count(EnrollmentFilter.FLAGGED, first * DAY),
        "flagged request",
        new Attention(
            "bad",
            "",
            "Reused, compromised or blocked keys, another's ticket, or a doubtful key without proof.",
            "/enrollments?only=flagged" + since));
    add(
        items,
        figures.count(EnrollmentFilter.PENDING, Long.MIN_VALUE),
        "enrollment",
        new Attention(
            "note",
            " awaiting the issuer",
            "Allowed, with no certificate yet.",
            "/enrollments?only=pending"));
    add(
        items,
        figures.abandoned(first * DAY, clock.instant()).size(),
        "abandoned ticket",
        new Attention(
            "note",
            "",
            "Many from one requester may mean that it picks among keys.",
            "/tickets?days=" + days));
    return items;
  }

  private static void add(List<Attention> items, long count, String noun, Attention rest) {
    if (count > 0) {
      String title =
          (count == OverviewCounts.CAP ? "At least " : "") + Text.count(count, noun) + rest.title();
      items.add(new Attention(rest.tone(), title, rest.note(), rest.link()));
    }
  }

  private List<Attention> parameters(String link) {
    List<Attention> items = new ArrayList<>();
    List<ParameterSets.Stored> all = sets.all();
    Optional<Long> days =
        sets.currentOf(all)
            .map(set -> Duration.between(clock.instant(), set.parameters().notAfter()).toDays());
    Optional<ParameterSets.Stored> next =
        sets.currentOf(all).flatMap(set -> ParameterSets.successor(set, all));
    if (days.isEmpty()) {
      String note = "Nobody can make a new key until an administrator rotates them.";
      items.add(new Attention("bad", "No current parameters", note, link));
    } else if (next.isPresent()) {
      Parameters coming = next.orElseThrow().parameters();
      items.add(
          new Attention(
              "note",
              "New parameters take over at "
                  + PageText.time(sets.takeover().orElse(coming.notBefore())),
              "Before then, give the set %s to your plugins and auditors, and to clients that pin parameters."
                  .formatted(coming.fingerprint().substring(0, 12)),
              link));
    } else if (days.orElseThrow() < EXPIRY_WARNING.toDays()) {
      String time =
          days.orElseThrow() == 0 ? "less than a day" : Text.count(days.orElseThrow(), "day");
      items.add(
          new Attention(
              "note",
              "Parameters expire in " + time,
              "An administrator should rotate them.",
              link));
    }
    for (ParameterSets.Stored set : all) {
      set.distrustedFrom()
          .ifPresent(from -> items.add(distrusted(set.parameters().fingerprint(), from)));
    }
    return items;
  }

  private static Attention distrusted(String fingerprint, Instant from) {
    return new Attention(
        "bad",
        "Distrusted parameters",
        "Keys verified under "
            + fingerprint.substring(0, 12)
            + " from "
            + PageText.time(from)
            + ".",
        "/enrollments?distrusted=" + fingerprint);
  }

  private static long sum(
      List<OverviewCounts.Count> counts, Predicate<OverviewCounts.Count> wanted) {
    return counts.stream().filter(wanted).mapToLong(OverviewCounts.Count::total).sum();
  }
}
