package org.kegver.cli.internal.verify;

import java.io.PrintWriter;
import java.util.List;
import org.kegver.Report;
import org.kegver.cli.internal.shell.TextLayout;

/** A report as text. */
public final class ReportView {
  private ReportView() {}

  /** The verdict. An {@code ok} always comes with its mode, since offline proves much less. */
  public static String headline(Report report) {
    return report.isOk()
        ? "ok (" + report.mode().orElseThrow().code() + ")"
        : report.verdict().code();
  }

  public static void printList(PrintWriter out, String title, List<String> sentences) {
    if (!sentences.isEmpty()) {
      out.println();
      out.println(title);
      sentences.forEach(sentence -> TextLayout.paragraph(out, "  - ", sentence));
    }
  }
}
