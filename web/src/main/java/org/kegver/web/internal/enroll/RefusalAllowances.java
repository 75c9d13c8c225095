package org.kegver.web.internal.enroll;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.protocol.ReportJson;
import org.kegver.web.internal.LimitSettings;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.SearchTerms;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Limits what refused requests can store, since nothing is ever deleted from the ledger.
 *
 * <p>A refusal is stored as a full decision while its requester's allowance lasts, then as a short
 * row of hashes, and finally only logged. Flagged refusals and those of a spent code have separate
 * allowances, so that a flood of one kind cannot hide another.
 */
@Component
record RefusalAllowances(
    JdbcClient db,
    Requesters requesters,
    LimitSettings limits,
    KeyHistory keys,
    Decisions decisions) {
  private static final long FOR_EVER = -1;

  /** One request may take at most 1/4 of an allowance, so that huge ones cannot use it up. */
  private static final int LARGEST_PART = 4;

  /** A spent code gets 1/4 of a day's allowance, and that is never refilled. */
  private static final int SPENT_CODE_PART = 4;

  /** A decision's fields of fixed size, and its row in the index of enrollments. */
  private static final int BYTES_FOR_DECISION = 1024;

  /** What a name costs in the search index, beside its text. */
  private static final int BYTES_FOR_TERM = 32;

  private record Allowance(String owner, String kind, long day, int rows, long bytes) {}

  private record Used(int wholeRows, int shortRows, long bytes) {}

  /**
   * Whether this refusal may be recorded as a full decision. If not, this appends a short row
   * instead, while the allowance for short rows lasts.
   */
  boolean admitsWhole(Ledger.Writer writer, Submission submission, Admission.Refuse refuse) {
    Allowance allowance = allowance(writer.now(), submission, refuse);
    Used used = used(allowance);
    long bytes = size(submission) + Bytes.utf8(refuse.objection().reason()).length();
    if (bytes <= allowance.bytes() / LARGEST_PART && take(allowance, used, bytes)) {
      return true;
    }
    if (used.shortRows() < allowance.rows()) {
      writer.append(shortRow(submission, refuse));
      save(allowance, new Used(used.wholeRows(), used.shortRows() + 1, used.bytes()));
    }
    return false;
  }

  /**
   * A key that the issuer refused uses up no code, and each retry stores a new decision with its
   * request. This counts those retries, and throws once they have used up a day's allowance.
   */
  void countRetryAfterIssuer(Ledger.Writer writer, Submission submission) {
    String keyHash = submission.report().keyHash().orElseThrow();
    if (keys.find(keyHash)
        .filter(key -> decisions.get(key.latestSeq()).state() == EnrollmentState.FAILED)
        .isEmpty()) {
      return;
    }
    long today = day(writer.now());
    Allowance allowance =
        new Allowance(keyHash, "issuer", today, limits.refusalsPerDay(), bytesPerDay());
    // The largest request must still get one more try a day.
    if (!take(allowance, used(allowance), Math.min(size(submission), bytesPerDay()))) {
      Instant tomorrow = LocalDate.ofEpochDay(today + 1).atStartOfDay().toInstant(ZoneOffset.UTC);
      throw new Refusal(
              HttpStatus.TOO_MANY_REQUESTS,
              "rate-limited",
              "The issuer has refused this key too often today. Try again tomorrow, or make a new key.")
          .retryAfter(Duration.between(writer.now(), tomorrow));
    }
  }

  private Allowance allowance(Instant now, Submission submission, Admission.Refuse refuse) {
    String id = refuse.requesterId();
    String kind = refuse.objection().flagged() ? "flagged" : "refused";
    // Check the code here, since a request is often refused before its code is looked at.
    boolean spent =
        submission.caller().filter(Caller::usesCode).isPresent()
            && Objection.to(requesters.get(id), true, now).isPresent();
    return spent
        ? new Allowance(
            id,
            "spent-" + kind,
            FOR_EVER,
            Math.max(1, limits.refusalsPerDay() / SPENT_CODE_PART),
            bytesPerDay() / SPENT_CODE_PART)
        : new Allowance(id, kind, day(now), limits.refusalsPerDay(), bytesPerDay());
  }

  private boolean take(Allowance allowance, Used used, long bytes) {
    if (used.wholeRows() >= allowance.rows() || used.bytes() + bytes > allowance.bytes()) {
      return false;
    }
    save(allowance, new Used(used.wholeRows() + 1, used.shortRows(), used.bytes() + bytes));
    return true;
  }

  private Used used(Allowance allowance) {
    return db.sql(
            "select whole_rows, short_rows, stored_bytes as bytes from refusal_allowances where owner = ? and kind = ? and epoch_day = ?")
        .params(allowance.owner(), allowance.kind(), allowance.day())
        .query(Used.class)
        .optional()
        .orElse(new Used(0, 0, 0));
  }

  private void save(Allowance allowance, Used used) {
    db.sql("delete from refusal_allowances where owner = ? and kind = ?")
        .params(allowance.owner(), allowance.kind())
        .update();
    db.sql(
            "insert into refusal_allowances (owner, kind, epoch_day, whole_rows, short_rows, stored_bytes) values (?, ?, ?, ?, ?, ?)")
        .params(allowance.owner(), allowance.kind(), allowance.day())
        .params(used.wholeRows(), used.shortRows(), used.bytes())
        .update();
  }

  /** Estimates the size: the request in base64, its report, and each name in two indexes. */
  private static long size(Submission submission) {
    Report report = submission.report();
    long terms =
        SearchTerms.of(submission.names()).stream()
            .mapToLong(term -> 2L * (Bytes.utf8(term).length() + BYTES_FOR_TERM))
            .sum();
    return BYTES_FOR_DECISION
        + requestBytes(submission).orElse(0) * 4L / 3
        + Bytes.utf8(ReportJson.facts(report).toString()).length()
        + terms;
  }

  private static LedgerRow shortRow(Submission submission, Admission.Refuse refuse) {
    return new LedgerRow.ShortRefusal(
        submission.route().toString(),
        refuse.requesterId(),
        refuse.objection().code(),
        refuse.objection().flagged(),
        submission.caller().flatMap(Caller::certificateHash),
        submission.report().verdict().code(),
        submission.report().keyHash(),
        submission.requestHash(),
        requestBytes(submission));
  }

  private static Optional<Integer> requestBytes(Submission submission) {
    return submission.request().map(request -> request.encoded().length());
  }

  private long bytesPerDay() {
    return limits.refusedBytesPerDay().toBytes();
  }

  private static long day(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay();
  }
}
