package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.stereotype.Component;

/** The overview's warnings about parameters that are missing, ending or distrusted. */
@Component
record ParameterAttention(ParameterSets sets, Clock clock) {
  private static final Duration EXPIRY_WARNING = Duration.ofDays(180);

  List<Attention> items(String link) {
    List<Attention> items = new ArrayList<>();
    List<ParameterSets.Stored> all = sets.all();
    Optional<Long> days =
        sets.currentOf(all)
            .map(set -> Duration.between(clock.instant(), set.parameters().notAfter()).toDays());
    Optional<ParameterSets.Stored> next =
        sets.currentOf(all).flatMap(set -> ParameterSets.successor(set, all));
    if (days.isEmpty()) {
      String note = "Nobody can make a new key until an administrator rotates them.";
      items.add(new Attention("bad", "No current parameters", note, link));
    } else if (next.isPresent()) {
      Parameters coming = next.orElseThrow().parameters();
      items.add(
          new Attention(
              "note",
              "New parameters take over at "
                  + PageText.time(sets.takeover().orElse(coming.notBefore())),
              "Before then, give the set %s to your plugins and auditors, and to clients that pin parameters."
                  .formatted(coming.fingerprint().substring(0, 12)),
              link));
    } else if (days.orElseThrow() < EXPIRY_WARNING.toDays()) {
      String time =
          days.orElseThrow() == 0 ? "less than a day" : Text.count(days.orElseThrow(), "day");
      items.add(
          new Attention(
              "note",
              "Parameters expire in " + time,
              "An administrator should rotate them.",
              link));
    }
    for (ParameterSets.Stored set : all) {
      set.distrustedFrom()
          .ifPresent(from -> items.add(distrusted(set.parameters().fingerprint(), from)));
    }
    return items;
  }

  private static Attention distrusted(String fingerprint, Instant from) {
    return new Attention(
        "bad",
        "Distrusted parameters",
        "Keys verified under "
            + fingerprint.substring(0, 12)
            + " from "
            + PageText.time(from)
            + ".",
        "/enrollments?distrusted=" + fingerprint);
  }
}
