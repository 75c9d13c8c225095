package org.kegver.cli.internal.shell;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.kegver.Report;
import org.kegver.sibling.base.Text;

/** Text for people: wrapped, indented and free of control characters. */
public final class TextLayout {
  private static final int WIDTH = 96;

  private TextLayout() {}

  /** Prints the text after the lead, with further lines indented to where the text began. */
  public static void paragraph(PrintWriter out, String lead, String text) {
    StringBuilder line = new StringBuilder(lead);
    boolean atStart = true;
    for (String word : Text.printable(text).split(" ", -1)) {
      if (!atStart && line.length() + 1 + word.length() > WIDTH) {
        out.println(line);
        line = new StringBuilder(" ".repeat(lead.length()));
        atStart = true;
      }
      line.append(atStart ? "" : " ").append(word);
      atStart = false;
    }
    out.println(line);
  }

  /** A size such as "612 bytes" or "21.3 kB". */
  public static String size(long bytes) {
    return bytes < 1000
        ? Text.count(bytes, "byte")
        : String.format(Locale.ROOT, "%.1f kB", bytes / 1000.0);
  }

  /** Prints whom a key is for, so that a mistyped name is seen before it is certified. */
  public static void names(PrintWriter out, String indent, String subject, List<String> names) {
    paragraph(out, indent + "Subject: ", subject.isEmpty() ? "none" : subject);
    paragraph(out, indent + "Names:   ", names.isEmpty() ? "none" : String.join(", ", names));
  }

  /** Prints a titled list, unless it is empty. */
  public static void list(PrintWriter out, String title, List<String> sentences) {
    if (!sentences.isEmpty()) {
      out.println();
      out.println(title);
      sentences.forEach(sentence -> paragraph(out, "  - ", sentence));
    }
  }

  /** The verdict. An {@code ok} always comes with its mode, since offline proves much less. */
  public static String verdict(Report report) {
    return report.isOk()
        ? "ok (" + report.mode().orElseThrow().code() + ")"
        : report.verdict().code();
  }
}
