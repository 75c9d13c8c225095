package org.kegver.web.internal.params;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import org.kegver.web.internal.RandomSecrets;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Tells every instance of the searches for new parameters that are running, or have broken off. */
@Component
public record RunningRotations(JdbcClient db, Clock clock) {
  private static final Duration BEAT = Duration.ofSeconds(5);
  private static final Duration SILENCE = BEAT.multipliedBy(6);

  /**
   * One search.
   *
   * @param running false if it failed, or its instance has stopped
   */
  public record Search(String actor, Instant startedAt, boolean running) {}

  /** A running search if there is one, or else the last one if that broke off. */
  public Optional<Search> latest() {
    return db.sql("select * from running_rotations order by alive_at desc limit 1")
        .query(
            (row, number) ->
                new Search(
                    row.getString("actor"),
                    Instant.ofEpochMilli(row.getLong("started_at")),
                    row.getLong("alive_at") >= clock.millis() - SILENCE.toMillis()))
        .optional();
  }

  /** Announces a search, and returns its id for {@link #run}. */
  String begin(String actor) {
    String id = RandomSecrets.random(16).hex();
    db.sql("delete from running_rotations where alive_at < ?")
        .param(clock.millis() - SILENCE.toMillis())
        .update();
    db.sql("insert into running_rotations values (?, ?, ?, ?)")
        .params(id, actor, clock.millis(), clock.millis())
        .update();
    return id;
  }

  /** A search that throws leaves its row, which then falls silent. */
  <T> T run(String id, Supplier<T> search) {
    Timer beats = new Timer("rotation-heartbeat", true);
    beats.schedule(
        new TimerTask() {
          @Override
          public void run() {
            beat(id);
          }
        },
        BEAT.toMillis(),
        BEAT.toMillis());
    try {
      T result = search.get();
      db.sql("delete from running_rotations where id = ?").param(id).update();
      return result;
    } finally {
      beats.cancel();
    }
  }

  private void beat(String id) {
    try {
      db.sql("update running_rotations set alive_at = ? where id = ?")
          .params(clock.millis(), id)
          .update();
    } catch (DataAccessException missed) {
      // The next beat tries again, and the search needs the database only at its end.
    }
  }
}
