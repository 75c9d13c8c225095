package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.StorageKey;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * The forms that were sent, with their answers. An answer may hold new secrets, so its key is
 * derived from the form itself, whose random token is stored nowhere. Not even the database and the
 * data folder together open it.
 */
@Component
record SentForms(JdbcClient db, StorageKey storageKey, Clock clock) {
  private static final Duration KEEP_ANSWER = Duration.ofMinutes(10);
  private static final Duration KEEP_ID = Duration.ofDays(30);
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final long POLL_MILLIS = 100;

  /** A redirect, or with an empty location a page. */
  record Answer(String location, String page) {}

  /** The key of one form, as one viewer filled it in. */
  record Form(StorageKey key) {
    String id() {
      return key.mac("id");
    }
  }

  Form form(List<String> contents) {
    return new Form(storageKey.derive("sent form", contents.toArray(String[]::new)));
  }

  /**
   * The answer that the form got before, for which this waits. If it is empty, the form is the
   * caller's, who must then call {@link #keep} or {@link #release}.
   */
  Optional<Answer> claim(Form form) {
    forgetOld();
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!insert(form)) {
      Optional<Answer> answer = answer(form);
      if (answer.isPresent()) {
        return answer;
      }
      if (System.nanoTime() - end > 0) {
        throw sentBefore("It has not finished, so look at its page before you fill it in again.");
      }
      LockSupport.parkNanos(Duration.ofMillis(POLL_MILLIS).toNanos());
    }
    return Optional.empty();
  }

  Optional<Answer> answer(Form form) {
    return db.sql("select answer from sent_forms where id = ? and answer is not null")
        .param(form.id())
        .query(String.class)
        .optional()
        .map(
            kept ->
                form.key()
                    .tryOpen(kept, "answer")
                    .orElseThrow(() -> sentBefore("What it showed then is no longer kept.")))
        .map(json -> JsonMapper.shared().readValue(json, Answer.class));
  }

  void keep(Form form, Answer answer) {
    db.sql("update sent_forms set answer = ? where id = ?")
        .params(
            form.key().seal(JsonMapper.shared().writeValueAsString(answer), "answer"), form.id())
        .update();
  }

  /** For a form that did nothing, and so may be sent again. */
  void release(Form form) {
    db.sql("delete from sent_forms where id = ?").param(form.id()).update();
  }

  private boolean insert(Form form) {
    try {
      return db.sql(
                  "insert into sent_forms (id, sent_at) select ?, ? where not exists (select 1 from sent_forms where id = ?)")
              .params(form.id(), clock.millis(), form.id())
              .update()
          == 1;
    } catch (DuplicateKeyException sentAtTheSameMoment) {
      return false;
    }
  }

  private void forgetOld() {
    db.sql("delete from sent_forms where sent_at < ?")
        .param(clock.millis() - KEEP_ID.toMillis())
        .update();
    db.sql("update sent_forms set answer = '' where sent_at < ? and answer <> ''")
        .param(clock.millis() - KEEP_ANSWER.toMillis())
        .update();
  }

  private static Refusal sentBefore(String advice) {
    return new Refusal(
        HttpStatus.CONFLICT,
        "sent-before",
        "This form was sent before, so nothing was done now. " + advice);
  }
}
