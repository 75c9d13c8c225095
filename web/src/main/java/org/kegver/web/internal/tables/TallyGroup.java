package org.kegver.web.internal.tables;

import org.kegver.web.internal.Tally;

/** A profile and a team, under which things are counted. Either is empty for none. */
record TallyGroup(String profile, String team) {
  static final TallyGroup NONE = new TallyGroup("", "");

  static TallyGroup of(Sql sql, String requesterId) {
    return sql.first(
            TallyGroup.class,
            "select profile, team from grant_details where requester_id = ?",
            requesterId)
        .orElse(NONE);
  }

  void count(Sql sql, Tally tally, long bucket, String kind, int change) {
    sql.updateOrInsert(
        "update tallies set total = total + ? where tally = ? and bucket = ? and profile = ? and team = ? and kind = ?",
        "insert into tallies (total, tally, bucket, profile, team, kind) values (?, ?, ?, ?, ?, ?)",
        change,
        tally,
        bucket,
        profile,
        team,
        kind);
  }
}
