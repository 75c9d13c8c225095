package org.kegver.web.internal.pages;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.search.LiveCertificates;
import org.kegver.web.internal.search.ProofCounts;

/** The overview's share of live certificates with verified keys. */
record ProgressSection(List<Map<LiveCertificates.Group, ProofCounts>> days, OverviewPeriod period) {
  private static final int MAX_LINES = 12;
  private static final int HEIGHT = 100;

  record ShareLine(
      String name, String live, String verified, String offline, String share, String query) {}

  /** The groups with the most certificates without proof, and how many others there are. */
  record Breakdown(String title, List<ShareLine> lines, int more) {}

  record Bar(String x, ShareLine line, List<Chart.Piece> pieces) {}

  record Progress(boolean none, ShareLine all, List<Breakdown> breakdowns, List<Bar> bars) {}

  Progress view() {
    List<Bar> bars = new ArrayList<>();
    for (int bar = 0; bar < Chart.BARS; bar++) {
      int day = (bar + 1) * period.step() - 1;
      ProofCounts share = ProofCounts.sum(days.get(day).values());
      String date = LocalDate.ofEpochDay(period.firstDay() + day).toString();
      bars.add(
          new Bar(
              Chart.across(bar + 0.14),
              line(date, share, bar == Chart.BARS - 1 ? "" : "on=" + date),
              pieces(share)));
    }
    Map<LiveCertificates.Group, ProofCounts> live = days.get(days.size() - 1);
    return new Progress(
        live.isEmpty(),
        line("", ProofCounts.sum(live.values()), ""),
        List.of(
            breakdown("Profile", LiveCertificates.by(LiveCertificates.Group::profile, live)),
            breakdown("Team", LiveCertificates.by(LiveCertificates.Group::team, live))),
        bars);
  }

  private static Breakdown breakdown(String title, Map<String, ProofCounts> groups) {
    List<ShareLine> lines =
        groups.entrySet().stream()
            .sorted(Comparator.comparingLong(group -> -group.getValue().unproved()))
            .limit(MAX_LINES)
            .map(
                group -> {
                  String name = InventorySummary.groupName(group.getKey());
                  return line(
                      name,
                      group.getValue(),
                      title.toLowerCase(Locale.ROOT) + "=" + PageText.query(name));
                })
            .toList();
    return new Breakdown(title, lines, groups.size() - lines.size());
  }

  private static ShareLine line(String name, ProofCounts share, String query) {
    return new ShareLine(
        Text.printable(name),
        PageText.number(share.all()),
        PageText.number(share.verified()),
        PageText.number(share.offline()),
        PageText.percent(share.verified(), share.all()),
        query);
  }

  private static List<Chart.Piece> pieces(ProofCounts share) {
    if (share.all() == 0) {
      return List.of();
    }
    double online = (double) HEIGHT * share.online() / share.all();
    double verified = (double) HEIGHT * share.verified() / share.all();
    return List.of(
        new Chart.Piece(EnrollmentKind.ONLINE, HEIGHT - online, online, share.online()),
        new Chart.Piece(
            EnrollmentKind.OFFLINE, HEIGHT - verified, verified - online, share.offline()),
        new Chart.Piece(EnrollmentKind.UNPROVED, 0, HEIGHT - verified, share.unproved()));
  }
}
