package org.kegver.web.internal.params;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.web.internal.params.ParameterSets.Stored;

/**
 * Says which parameter set is current at any time. It follows from the ledger's rows alone, so all
 * instances agree.
 */
public final class Succession {
  /** The first joint set waits this long after its start, for clients whose clock is behind. */
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(5);

  /** The call for a ceremony is urgent in this last part of a lifetime: 61 days of 730. */
  private static final int URGENT_DIVISOR = 12;

  /** A set that will become current, and when. */
  public record Takeover(Stored set, Instant at) {}

  /**
   * When the next joint setup is needed.
   *
   * @param end when no set will be current any more; it is past if none is current now
   */
  public record Deadline(Instant askFrom, Instant urgentFrom, Instant end) {}

  private record Change(Instant at, Optional<Stored> current) {}

  private final List<Stored> all;

  /** The joint sets since an administrator last went back to a self-made one, earliest first. */
  private final List<Stored> joint;

  /** Takes all sets, newest first. */
  Succession(List<Stored> all) {
    this.all = all;
    this.joint =
        all.stream()
            .takeWhile(set -> set.madeAloneBecause().isEmpty())
            .filter(Stored::hasStatements)
            .sorted(Comparator.comparing(Stored::availableFrom).thenComparing(Stored::seq))
            .toList();
  }

  /** Whether the service may make a set alone only on an administrator's word. */
  public boolean isJointOnly() {
    return !joint.isEmpty();
  }

  /** Whether this is a self-made set that a joint one replaced before its first day. */
  public boolean isWithdrawn(Stored set) {
    return isJointOnly()
        && set.ours()
        && !joint.contains(set)
        && set.parameters().notBefore().isAfter(joint.get(0).availableFrom());
  }

  /** The set that new keys should use. */
  public Optional<Stored> currentAt(Instant time) {
    // From then on no self-made set comes back, even if the joint ones expire or are distrusted.
    if (joint.stream().anyMatch(set -> !time.isBefore(takesOverAt(set)))) {
      return jointAt(time);
    }
    return selfMadeAt(time).or(() -> jointAt(time));
  }

  /** The newer set that takes over from the current one, with no gap. */
  public Optional<Takeover> next(Instant now) {
    return currentAt(now)
        .flatMap(
            current ->
                changesAfter(now)
                    .filter(change -> !change.current().equals(Optional.of(current)))
                    .findFirst()
                    .flatMap(change -> change.current().map(set -> new Takeover(set, change.at())))
                    .filter(next -> isJointOnly() || next.set().seq() > current.seq()));
  }

  /** When this set is first current, from now on. It is empty if others always come before it. */
  public Optional<Instant> currentFrom(Stored set, Instant now) {
    return Stream.concat(Stream.of(new Change(now, currentAt(now))), changesAfter(now))
        .filter(change -> change.current().equals(Optional.of(set)))
        .map(Change::at)
        .findFirst();
  }

  /** It is empty while the service makes its parameters alone. */
  public Optional<Deadline> deadline(Instant now) {
    if (!isJointOnly()) {
      return Optional.empty();
    }
    Optional<Stored> current = currentAt(now);
    if (current.isEmpty()) {
      Instant past = joint.get(0).recordedAt();
      return Optional.of(new Deadline(past, past, now));
    }
    Stored last = current.orElseThrow();
    Instant end = last.parameters().notAfter();
    for (Change change : changesAfter(now).toList()) {
      end = change.at();
      if (change.current().isEmpty()) {
        break;
      }
      last = change.current().orElseThrow();
    }
    Duration life = Duration.between(last.parameters().notBefore(), last.parameters().notAfter());
    return Optional.of(
        new Deadline(end.minus(life.dividedBy(2)), end.minus(life.dividedBy(URGENT_DIVISOR)), end));
  }

  /** As it would be if this set were distrusted. */
  public Succession without(Stored distrusted) {
    return new Succession(
        all.stream().map(set -> set.equals(distrusted) ? set.asDistrusted() : set).toList());
  }

  /** Whether the set is among the joint ones that keep self-made sets away. */
  boolean isInstalled(Stored set) {
    return joint.contains(set);
  }

  /** A later joint set waits, since plugins and clients that pin may know only the earlier one. */
  private Optional<Stored> jointAt(Instant time) {
    List<Stored> usable = joint.stream().filter(set -> set.givesTicketsAt(time)).toList();
    return usable.stream()
        .filter(set -> set.givesTicketsAt(time.plus(ParameterSets.HANDOVER)))
        .findFirst()
        .or(() -> usable.stream().max(Comparator.comparing(set -> set.parameters().notAfter())));
  }

  private Optional<Stored> selfMadeAt(Instant time) {
    List<Stored> usable =
        all.stream()
            .filter(set -> set.givesTicketsAt(time) && !joint.contains(set) && !isWithdrawn(set))
            .toList();
    // A scheduled set waits, since plugins and clients that pin may know only the one before it.
    int at = 0;
    while (at + 1 < usable.size()
        && usable.get(at).scheduled()
        && usable.get(at + 1).givesTicketsAt(time.plus(ParameterSets.HANDOVER))) {
      at++;
    }
    return usable.stream().skip(at).findFirst();
  }

  /** Each later time at which the current set can change, with the set just after it. */
  private Stream<Change> changesAfter(Instant now) {
    return all.stream()
        .flatMap(
            set ->
                Stream.of(
                    set.parameters().notBefore(),
                    takesOverAt(set),
                    set.parameters().notAfter().minus(ParameterSets.HANDOVER),
                    set.parameters().notAfter()))
        .filter(time -> !time.isBefore(now))
        .sorted()
        .map(time -> new Change(time, currentAt(time.plusNanos(1))));
  }

  private static Instant takesOverAt(Stored set) {
    return set.parameters().notBefore().plus(CLOCK_SLACK);
  }
}
