package org.kegver.web.internal.enroll;

import java.util.List;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The enrollments that rest on distrusted parameters. */
@Component
public final class Affected {
  private final JdbcClient db;
  private final ParameterSets sets;

  Affected(JdbcClient db, ParameterSets sets) {
    this.db = db;
    this.sets = sets;
  }

  /** Those after one number, in order, that have a certificate here or may have one elsewhere. */
  public List<EnrollmentRow> by(String fingerprint, long after, int limit) {
    return sets.find(fingerprint)
        .orElseThrow(() -> Refusal.notFound("parameter set"))
        .distrustedFrom()
        .map(
            from ->
                db.sql(
                        "select * from enrollments where parameters = ? and verified_at >= ? and seq > ? and state <> ? order by seq limit ?")
                    .params(fingerprint, from.toEpochMilli(), after, State.FAILED.toString(), limit)
                    .query(EnrollmentRow::read)
                    .list())
        .orElse(List.of());
  }
}
