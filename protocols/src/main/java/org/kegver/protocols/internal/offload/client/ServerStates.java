package org.kegver.protocols.internal.offload.client;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.offload.CryptoServer;

/** What a client knows of its servers: which are busy, which have failed, and which have lied. */
final class ServerStates {
  private static final long FIRST_REST = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_REST = TimeUnit.SECONDS.toNanos(60);

  /** One server's state. The lock of the enclosing ServerStates guards every mutable field. */
  static final class Member {
    final CryptoServer server;
    private int inFlight;
    private long lastTurn;

    /** The back-off in nanoseconds, which is 0 unless the server's last call failed. */
    private long rest;

    private long failedAt;
    private String trouble = "";
    private @Nullable String lie;

    private Member(CryptoServer server) {
      this.server = server;
    }
  }

  private final List<Member> members;
  private final LongSupplier nanos;
  private long turn;

  ServerStates(List<? extends CryptoServer> servers, LongSupplier nanos) {
    this.members = servers.stream().map(Member::new).toList();
    this.nanos = nanos;
  }

  /**
   * The server with the fewest calls in hand, and among those the one used longest ago. Each must
   * be given back by {@link #release}.
   *
   * @param evenResting whether one that failed lately will do, if there is no other
   */
  synchronized Optional<Member> pick(Collection<Member> except, boolean evenResting) {
    long now = nanos.getAsLong();
    Optional<Member> best =
        members.stream()
            .filter(member -> member.lie == null && !except.contains(member))
            .filter(member -> evenResting || !isResting(member, now))
            .min(
                Comparator.comparing((Member member) -> isResting(member, now))
                    .thenComparingInt(member -> member.inFlight)
                    .thenComparingLong(member -> member.lastTurn));
    best.ifPresent(
        member -> {
          member.inFlight++;
          member.lastTurn = ++turn;
        });
    return best;
  }

  synchronized void release(Member member) {
    member.inFlight--;
  }

  synchronized void answered(Member member) {
    member.rest = 0;
    member.trouble = "";
  }

  /** Records a failure, and returns true if the server's previous call had not failed. */
  synchronized boolean failed(Member member, String clause) {
    long now = nanos.getAsLong();
    boolean news = member.rest == 0;
    // Calls that fail within one back-off period double the back-off only once.
    if (now - member.failedAt >= member.rest || news) {
      member.rest = Math.min(LONGEST_REST, Math.max(FIRST_REST, 2 * member.rest));
      member.failedAt = now;
    }
    member.trouble = clause;
    return news;
  }

  /** Excludes the server permanently, and returns true if it was not excluded already. */
  synchronized boolean lied(Member member, String clause) {
    if (member.lie != null) {
      return false;
    }
    member.lie = clause;
    return true;
  }

  synchronized List<String> liars() {
    return members.stream().filter(member -> member.lie != null).map(m -> m.server.name()).toList();
  }

  /** A clause for each server that has lied or whose last call failed. */
  synchronized List<String> troubles() {
    return members.stream()
        .map(member -> member.lie == null ? member.trouble : member.lie)
        .filter(clause -> !clause.isEmpty())
        .toList();
  }

  /** After its back-off a server gets one call at a time, so a stalled one delays few callers. */
  private static boolean isResting(Member member, long now) {
    return member.rest > 0 && (now - member.failedAt < member.rest || member.inFlight > 0);
  }
}
