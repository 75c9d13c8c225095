package org.kegver.cli.internal.verify;

import java.io.PrintWriter;
import java.util.List;
import org.kegver.Report;
import org.kegver.cli.internal.shell.Layout;
import org.kegver.internal.Json;

/** A report as JSON and as text. */
public final class ReportView {
  private ReportView() {}

  public static Json json(Report report) {
    return new Json()
        .put("verdict", report.verdict().code())
        .put("reason", report.reason())
        .put("mode", report.mode().map(Report.Mode::code))
        .put("subject", report.subject())
        .put("names", report.names())
        .put("keyType", report.keyType())
        .put("keyHash", report.keyHash())
        .put("transcriptHash", report.transcriptHash())
        .put("parameters", report.parametersFingerprint())
        .put("attempt", report.attempt())
        .put("verifiedAt", report.verifiedAt())
        .put("checks", report.checks().stream().map(ReportView::json).toList())
        .put("proved", report.proved())
        .put("notProved", report.notProved());
  }

  private static Json json(Report.Check check) {
    return new Json()
        .put("id", check.id())
        .put("outcome", check.outcome().code())
        .put("description", check.description());
  }

  /** The verdict. An {@code ok} never stands without its mode, as the two modes prove so unlike. */
  public static String headline(Report report) {
    return report.isOk()
        ? "ok (" + report.mode().orElseThrow().code() + ")"
        : report.verdict().code();
  }

  public static void printList(PrintWriter out, String title, List<String> sentences) {
    if (!sentences.isEmpty()) {
      out.println();
      out.println(title);
      sentences.forEach(sentence -> Layout.paragraph(out, "  - ", sentence));
    }
  }
}
