package org.kegver.web.internal.requester;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the requesters that an actor may reach, newest first. */
@Component
public record RequesterSearch(JdbcClient db, Ledger ledger, Requesters requesters) {
  private static final int MAX_HOLDERS = 100;

  /**
   * Which requesters are meant. The first field that is not empty counts, and none means all.
   *
   * @param batch the id of any one of the codes that were made together
   * @param text part of a label, subject, name, pattern or id, or the whole of an enrolled name
   */
  public record Selection(String id, String batch, String text) {
    public boolean isAll() {
      return id.isBlank() && batch.isBlank() && text.isBlank();
    }
  }

  /** Those that were added before a ledger row. */
  public List<Requester> find(Actor actor, Selection which, long before, int limit) {
    if (!which.id().isBlank()) {
      return requesters.find(actor, which.id().strip()).stream().toList();
    }
    if (!which.batch().isBlank()) {
      return requesters.find(actor, which.batch().strip()).stream()
          .flatMap(one -> madeWith(actor, one, before))
          .limit(limit)
          .toList();
    }
    return which.isAll()
        ? requesters.before(actor, before, limit)
        : withText(
            actor, Text.printable(which.text().strip()).toLowerCase(Locale.ROOT), before, limit);
  }

  /** One write gives all its rows the same time, so a batch is the codes of one time and maker. */
  private Stream<Requester> madeWith(Actor actor, Requester one, long before) {
    if (one.code().isEmpty()) {
      return Stream.of(one);
    }
    String maker = maker(one);
    long first = one.seq() - Requesters.MAX_BATCH;
    long last = one.seq() + Requesters.MAX_BATCH;
    return requesters
        .before(
            actor,
            Math.min(before, last),
            2 * Requesters.MAX_BATCH,
            "seq > ? and code_hash is not null and (select recorded_at from ledger where ledger.seq = requesters.seq) = ?",
            List.of(first, ledger.sealed(one.seq()).entry().time().toEpochMilli()))
        .stream()
        .filter(other -> maker(other).equals(maker));
  }

  private String maker(Requester requester) {
    return ledger.read(requester.seq(), LedgerAction.CreateCode.class).actor();
  }

  private List<Requester> withText(Actor actor, String text, long before, int limit) {
    // A name is stored in one spelling, such as its xn-- form, whereas a label is as it was typed.
    String name =
        FormatException.orEmpty(() -> AltName.parse(text))
            .map(parsed -> parsed.value().toLowerCase(Locale.ROOT))
            .orElse(text);
    List<String> spellings =
        Stream.of(text, name)
            .distinct()
            .map(one -> "%" + one.replaceAll("[!%_]", "!$0") + "%")
            .toList();
    // A code with patterns does not list its hosts, so they are looked up in the enrollments.
    List<String> holders =
        db.sql(
                "select distinct requester_id from enrollment_names join enrollments on enrollments.seq = enrollment_names.seq where name = ? and state <> 'refused' limit ?")
            .params(name, MAX_HOLDERS)
            .query((row, number) -> row.getString(1))
            .list();
    List<String> values = new ArrayList<>(spellings);
    values.addAll(holders);
    return requesters.before(
        actor,
        before,
        limit,
        String.join(
                " or ",
                Collections.nCopies(
                    spellings.size(),
                    "lower(concat_ws(chr(10), id, label, subject, names, patterns)) like ? escape '!'"))
            + " or id = ?".repeat(holders.size()),
        values);
  }
}
