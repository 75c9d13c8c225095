package org.kegver.protocols.internal.sharedkey.multiparty;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Exchanges;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Rounds;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.sibling.base.Bytes;

/** Simulates every server from its revealed seed, to learn what honest ones would have sent. */
final class HonestRun {
  /** What belongs in one place of a run. */
  record Expected(String step, Bytes digest) {}

  private final int lastRound;
  private final Map<SignedDigest.Place, Expected> expected = new ConcurrentHashMap<>();

  /** Message queues by sender and receiver. An empty entry means that the sender has stopped. */
  private final List<List<BlockingQueue<Optional<Bytes>>>> mail = new ArrayList<>();

  private HonestRun(int servers, int lastRound) {
    this.lastRound = lastRound;
    for (int sender = 0; sender < servers; sender++) {
      mail.add(
          Stream.<BlockingQueue<Optional<Bytes>>>generate(LinkedBlockingQueue::new)
              .limit(servers)
              .toList());
    }
  }

  /** Returns the digest of every message that honest servers send up to the last round. */
  static Map<SignedDigest.Place, Expected> run(
      PartyInRun member,
      List<Bytes> seeds,
      int lastRound,
      Consumer<Run> protocol,
      RoundThreads workers) {
    HonestRun simulation = new HonestRun(member.size(), lastRound);
    List<CompletableFuture<Void>> servers = new ArrayList<>();
    for (int server = 0; server < member.size(); server++) {
      PartyInRun played = new PartyInRun(member.run(), member.names(), server);
      servers.add(
          CompletableFuture.runAsync(
              () -> simulation.play(played, seeds.get(played.self()), protocol, workers),
              task -> new Thread(task, "replay").start()));
    }
    servers.forEach(CompletableFuture::join);
    return simulation.expected;
  }

  private void play(PartyInRun member, Bytes seed, Consumer<Run> protocol, RoundThreads workers) {
    AtomicInteger rounds = new AtomicInteger();
    Rounds recorded =
        (step, outgoing) -> round(member.self(), rounds.getAndIncrement(), step, outgoing);
    Coins coins = new Coins(seed, member);
    try {
      protocol.accept(
          new Run(member, new Exchanges(recorded, member, coins, true), coins, workers));
    } catch (Deviation ended) {
      // The simulated server has stopped, and everything that it sent has been recorded.
    } finally {
      mail.get(member.self()).forEach(queue -> queue.add(Optional.empty()));
    }
  }

  private List<Bytes> round(int self, int round, String step, List<Bytes> outgoing) {
    for (int peer = 0; peer < outgoing.size(); peer++) {
      Bytes message = outgoing.get(peer);
      expected.put(new SignedDigest.Place(round, self, peer), new Expected(step, message.sha256()));
      mail.get(self).get(peer).add(Optional.of(message));
    }
    Deviation.unless(round < lastRound, "the replay has gone far enough");
    return mail.stream().map(queues -> take(queues.get(self))).toList();
  }

  private static Bytes take(BlockingQueue<Optional<Bytes>> queue) {
    try {
      return queue.take().orElseThrow(() -> new Deviation("a played server has ended"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the replay was interrupted", e);
    }
  }
}
