package org.kegver.protocols.internal.sharedkey.ceremony;

import java.security.SecureRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Exchanges;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.PlainRounds;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;

/**
 * Runs one party's work in a ceremony, and deals with its failures.
 *
 * @param conduct wraps the conversation, so that tests can make a party cheat
 */
public record Attendance(
    FramedLink link, SecureRandom random, UnaryOperator<Conversation> conduct) {
  /** Does the work, and tells the other parties if it fails. */
  public <T> T attend(int threads, Function<RoundThreads, T> work) {
    try (RoundThreads workers = new RoundThreads(threads)) {
      return work.apply(workers);
    } catch (PeerException | CheatingException e) {
      link.abort(String.valueOf(e.getMessage()));
      throw e;
    } catch (RuntimeException e) {
      link.abort("something failed on my own machine");
      throw e;
    }
  }

  /**
   * Runs a two-party protocol on a new seed, which nothing holds afterwards. This party is honest,
   * so any failed check blames the other.
   *
   * @param binding whether the parties commit before they reveal
   */
  public <T> T betweenTwo(
      PartyInRun member, boolean binding, RoundThreads workers, Function<Run, T> protocol) {
    Coins coins = new Coins(Coins.newSeed(random), member);
    Conversation conversation = new Exchanges(new PlainRounds(link), member, coins, binding);
    try {
      return protocol.apply(new Run(member, conduct.apply(conversation), coins, workers));
    } catch (Deviation failure) {
      throw link.fault(1 - link.self(), "cheated: " + failure.getMessage());
    }
  }
}
