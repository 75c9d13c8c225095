package org.kegver.evidence.sibling.pack;

import java.util.List;
import java.util.stream.Stream;
import org.kegver.sibling.base.Text;

/** Writes an audit's report. All text goes through {@link #element}, which escapes it. */
final class AuditPage {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <style>
      body { font: 11pt/1.45 system-ui, sans-serif; color: #111; background: #fff; max-width: 50em; margin: 2em auto; padding: 0 1em }
      h1 { font-size: 1.5em; border: 2px solid; padding: .7em }
      .passed h1 { color: #14532d } .failed h1 { color: #991b1b } .partial h1 { color: #78350f }
      h2 { font-size: 1.15em; margin-top: 1.8em; break-after: avoid }
      table { border-collapse: collapse; width: 100% }
      th, td { text-align: left; vertical-align: top; padding: .3em .6em .3em 0; border-bottom: 1px solid #bbb }
      td:last-child, li { overflow-wrap: anywhere }
      tr, li { break-inside: avoid }
      @media print { body { margin: 0; max-width: none } }
      </style>
      """;

  private final StringBuilder html = new StringBuilder(HEAD);

  private AuditPage() {}

  static String of(AuditOutcome outcome) {
    AuditPage page = new AuditPage();
    page.element("title", "KEGVER audit of " + outcome.period);
    String tone = !outcome.passed() ? "failed" : outcome.compared == 0 ? "partial" : "passed";
    page.html.append("<body class=\"").append(tone).append("\">\n");
    page.element("h1", outcome.conclusion());
    page.months(outcome);
    if (!outcome.setups.isEmpty()) {
      page.list("Parameters and their witnesses", outcome.setups());
    }
    page.table(
        "Exceptions",
        List.of("Fails the audit", "Kind", "What was found"),
        outcome.exceptions().stream()
            .map(item -> List.of(item.fails() ? "yes" : "no", item.kind(), item.reason()))
            .toList());
    if (outcome.unlisted() > 0) {
      page.element("p", "Not listed: " + outcome.unlisted() + " more. Audit a shorter period.");
    }
    page.list("Taken on trust", outcome.onTrust);
    page.list("Not proved", outcome.notProved());
    page.list(
        "What was audited",
        outcome.facts.entrySet().stream()
            .map(fact -> fact.getKey() + ": " + fact.getValue())
            .toList());
    return page.html + "</body>\n</html>\n";
  }

  private void months(AuditOutcome outcome) {
    String title = "Keys verified by month";
    if (!outcome.finished) {
      element("h2", title);
      element(
          "p",
          "Not counted, because the check of the chain did not finish. The exceptions below are incomplete too.");
      return;
    }
    table(
        title,
        List.of(
            "Month", "Online", "Offline", "Not verified", "Share verified", "Renewals", "Refusals"),
        outcome.months.entrySet().stream()
            .map(month -> cells(month.getKey().toString(), month.getValue()))
            .toList());
  }

  private static List<String> cells(String month, AuditOutcome.MonthCounts counts) {
    return Stream.<Object>of(
            month,
            counts.online,
            counts.offline,
            counts.unverified,
            counts.share(),
            counts.renewals,
            counts.refused)
        .map(Object::toString)
        .toList();
  }

  private void table(String title, List<String> headings, List<List<String>> rows) {
    element("h2", title);
    if (rows.isEmpty()) {
      element("p", "None.");
      return;
    }
    html.append("<table><thead><tr>");
    headings.forEach(heading -> element("th", heading));
    html.append("</tr></thead>");
    for (List<String> row : rows) {
      html.append("<tr>");
      row.forEach(cell -> element("td", cell));
      html.append("</tr>");
    }
    html.append("</table>\n");
  }

  private void list(String title, List<String> sentences) {
    element("h2", title);
    html.append("<ul>");
    sentences.forEach(sentence -> element("li", sentence));
    html.append("</ul>\n");
  }

  private void element(String tag, String text) {
    String escaped =
        Text.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    html.append('<').append(tag).append('>').append(escaped).append("</").append(tag).append(">\n");
  }
}
