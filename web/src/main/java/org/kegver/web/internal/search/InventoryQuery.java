package org.kegver.web.internal.search;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.Tally;

/**
 * Which certificates to list. A certificate must meet all of it.
 *
 * @param profile holds an empty text for certificates that have none, as does the team
 * @param since the first millisecond of revocation, in the list of revoked certificates
 * @param until the end of a past day, for the certificates that were live then
 */
public record InventoryQuery(
    InventoryStatus status,
    Optional<String> requester,
    Optional<String> profile,
    Optional<String> team,
    Optional<Proof> proof,
    Optional<Long> since,
    Optional<Long> until,
    Optional<String> after) {
  public static final List<String> FIELDS =
      List.of("status", "requester", "profile", "team", "proof", "since", "on", "after");

  /** Stands for no profile or no team. No name of either has brackets. */
  public static final String NONE = "(none)";

  /** What is known of a key. Verified is online or offline. */
  public enum Proof {
    VERIFIED,
    ONLINE,
    OFFLINE,
    NONE;

    long among(ProofCounts counts) {
      return switch (this) {
        case VERIFIED -> counts.verified();
        case ONLINE -> counts.online();
        case OFFLINE -> counts.offline();
        case NONE -> counts.unproved();
      };
    }

    @Override
    public String toString() {
      return Text.code(this);
    }
  }

  public static InventoryQuery parse(Map<String, String[]> parameters) {
    QueryFields field = QueryFields.of(parameters, FIELDS);
    InventoryStatus status =
        QueryFields.oneOf(InventoryStatus.values(), field.get("status").orElse("live"));
    if ((field.get("since").isPresent() && status != InventoryStatus.REVOKED)
        || (field.get("on").isPresent() && status != InventoryStatus.LIVE)) {
      throw Refusal.badInput("Only revoked certificates take since, and only live ones take on.");
    }
    return new InventoryQuery(
        status,
        field.get("requester").map(InventoryQuery::name),
        field.get("profile").map(InventoryQuery::name),
        field.get("team").map(InventoryQuery::name),
        field.get("proof").map(text -> QueryFields.oneOf(Proof.values(), text)),
        field.get("since").map(QueryFields::day),
        field.get("on").map(text -> QueryFields.day(text) + Tally.DAY),
        field.get("after"));
  }

  /** The same list, from where a page ended. */
  public InventoryQuery resume(String place) {
    return new InventoryQuery(
        status, requester, profile, team, proof, since, until, Optional.of(place));
  }

  /**
   * The columns that must have a value, the narrowest first. Each has an index by time of issue.
   */
  Map<String, Object> columns() {
    Map<String, Object> columns = new LinkedHashMap<>();
    if (status == InventoryStatus.COMPROMISED) {
      columns.put("compromised", true);
    }
    requester.ifPresent(id -> columns.put("requester_id", id));
    team.ifPresent(name -> columns.put("team", name));
    profile.ifPresent(name -> columns.put("profile", name));
    return columns;
  }

  /** How many of a group's certificates have the profile, the team and the proof. */
  long among(LiveCertificates.Group group, ProofCounts counts) {
    return profile.orElse(group.profile()).equals(group.profile())
            && team.orElse(group.team()).equals(group.team())
        ? proof.map(wanted -> wanted.among(counts)).orElse(counts.all())
        : 0;
  }

  boolean matches(CertificateRow row, long now) {
    return until.map(row::wasLiveUntil).orElse(row.is(status, now))
        && since.map(first -> row.revokedAt().orElse(Long.MIN_VALUE) >= first).orElse(true)
        && requester.orElse(row.requester()).equals(row.requester())
        && among(
                new LiveCertificates.Group(row.profile(), row.team()),
                ProofCounts.of(row.assurance(), 1))
            > 0;
  }

  private static String name(String text) {
    if (text.codePoints().anyMatch(Text::isControl)) {
      throw Refusal.badInput("A requester, profile or team has no control character.");
    }
    return text.equals(NONE) ? "" : text;
  }
}
