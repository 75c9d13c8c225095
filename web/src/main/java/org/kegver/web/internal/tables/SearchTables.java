package org.kegver.web.internal.tables;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.SearchTerms;
import org.kegver.web.internal.ledger.SealedRow;

/** The index of names and the daily counts. No decision reads them. */
record SearchTables(Sql sql, SealedRow stored) {
  private static final int MAX_SUBJECT = 2000;
  private static final int MAX_TERM = 255;
  private static final int MAX_TERMS = 1000;

  /** What lists call an enrollment: its subject, or else its first name. */
  static String title(LedgerRow.Decision row) {
    String subject = loggedSubject(row).orElse(row.report().subject().orElse(""));
    List<String> names = row.report().names();
    return cut(subject.isEmpty() && !names.isEmpty() ? names.get(0) : subject, MAX_SUBJECT);
  }

  /** Names for a list to show, one to a line. An ellipsis ends a list that was cut. */
  static String lines(List<String> names) {
    String all = String.join("\n", names.stream().map(Text::printable).toList());
    return all.length() > MAX_SUBJECT ? cut(all, MAX_SUBJECT - 1) + "…" : all;
  }

  static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(
        0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
  }

  void add(LedgerRow.Decision row, Optional<Request> request, Optional<Receipt> receipt) {
    loggedSubject(row)
        .map(SearchTerms::ofSubjectText)
        .orElseGet(() -> SearchTerms.of(request.map(Names::of).orElse(Names.NONE)))
        .stream()
        .filter(term -> !term.isEmpty())
        .map(term -> cut(term.toLowerCase(Locale.ROOT), MAX_TERM))
        .distinct()
        .limit(MAX_TERMS)
        .forEach(
            term ->
                sql.update(
                    "insert into enrollment_names (name, seq, decided_at) values (?, ?, ?)",
                    term,
                    stored.seq(),
                    row.decidedAt(stored.entry().time())));

    sql.updateOrInsert(
        "update daily_counts set total = total + 1 where epoch_day = ? and verdict = ? and decision = ? and assurance = ?",
        "insert into daily_counts (epoch_day, verdict, decision, assurance, total) values (?, ?, ?, ?, 1)",
        LocalDate.ofInstant(row.decidedAt(stored.entry().time()), ZoneOffset.UTC).toEpochDay(),
        row.report().verdict(),
        row.decision(),
        receipt.map(fields -> fields.online() ? "online" : "offline").orElse("none"));
  }

  /** A plugin's record that has no request is found by the subject in its log. */
  private static Optional<String> loggedSubject(LedgerRow.Decision row) {
    return row.withoutRequest().map(record -> Text.printable(record.subject().orElse("")));
  }
}
