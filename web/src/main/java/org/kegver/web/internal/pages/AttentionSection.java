package org.kegver.web.internal.pages;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.search.EnrollmentFilter;
import org.kegver.web.internal.search.OverviewCounts;
import org.springframework.stereotype.Component;

/** The overview's list of what needs attention. */
@Component
record AttentionSection(
    OverviewCounts figures,
    LedgerAttention ledger,
    ParameterAttention parameters,
    IssuerAttention issuers,
    ShareServerAttention shareServers,
    ExpiryAttention expiries) {
  List<Attention> items(List<OverviewCounts.Count> counts, OverviewPeriod period, Viewer viewer) {
    String since = "&from=" + LocalDate.ofEpochDay(period.firstDay());
    List<Attention> items = new ArrayList<>(ledger.items());
    items.addAll(parameters.items(viewer.admin() ? "/admin/parameters" : ""));
    items.addAll(issuers.items());
    items.addAll(shareServers.items());
    items.addAll(expiries.items());
    addRevocations(items, period);
    add(
        items,
        DecisionsSection.sum(counts, count -> count.decision().equals("key-reused")),
        "request",
        new Attention(
            "bad",
            " with a reused key",
            "The key belongs to another requester or other names.",
            "/enrollments?only=reused" + since));
    add(
        items,
        figures.count(EnrollmentFilter.FALLBACK, period.startMillis()),
        "fallback",
        new Attention(
            "bad",
            " to a key without proof",
            "The requester or one of the names had a verified key before.",
            "/enrollments?only=fallback" + since));
    add(
        items,
        figures.count(EnrollmentFilter.FLAGGED, period.startMillis()),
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
        figures.abandoned(period.startMillis(), period.now()).size(),
        "abandoned ticket",
        new Attention(
            "note",
            "",
            "Many from one requester may mean that it picks among keys.",
            "/tickets?days=" + period.days()));
    return items;
  }

  /** What is owed stays, whatever the period, until its CA confirms it or someone records it. */
  private void addRevocations(List<Attention> items, OverviewPeriod period) {
    add(
        items,
        figures.count(EnrollmentFilter.REVOCATION_OWED, Long.MIN_VALUE),
        "revocation",
        new Attention(
            "bad",
            " still owed",
            "Clients may still accept the certificate. If another CA issued it, revoke it there, and record that on its page.",
            "/enrollments?only=revocation-owed"));
    add(
        items,
        figures.compromisedKeys(period.startMillis()),
        "key",
        new Attention(
            "bad",
            " marked as compromised",
            "The service refuses such a key for good.",
            "/compromises?days=" + period.days()));
    add(
        items,
        figures.revocations(period.startMillis()),
        "certificate",
        new Attention(
            "note",
            " revoked",
            "A service that still uses one needs a new certificate.",
            "/certificates?status=revoked&since=" + LocalDate.ofEpochDay(period.firstDay())));
  }

  private static void add(List<Attention> items, long count, String noun, Attention rest) {
    if (count > 0) {
      String title =
          (count == OverviewCounts.CAP ? "At least " : "") + Text.count(count, noun) + rest.title();
      items.add(new Attention(rest.tone(), title, rest.note(), rest.link()));
    }
  }
}
