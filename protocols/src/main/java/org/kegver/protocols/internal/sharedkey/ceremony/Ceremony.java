package org.kegver.protocols.internal.sharedkey.ceremony;

import java.security.KeyPair;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.keygen.KeygenResult;
import org.kegver.protocols.internal.sharedkey.multiparty.MultipartyKeygen;
import org.kegver.protocols.internal.sharedkey.multiparty.RunSecrets;
import org.kegver.protocols.internal.sharedkey.multiparty.SignedRounds;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Exchanges;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.PlainRounds;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.sharedkey.twoparty.MaliciousKeygen;
import org.kegver.protocols.internal.sharedkey.twoparty.SemiHonestKeygen;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/**
 * One server's part in one key generation. If anything ends the run early, the other servers are
 * told, and nothing from the run is used again.
 */
public final class Ceremony {
  /**
   * What each server chooses for itself.
   *
   * @param patience how long a peer may take over one message
   * @param progress gets lines for people, which hold nothing secret, on the thread of the run
   * @param parameters those that it made itself, which two servers need unless they are semi-honest
   */
  public record Options(
      int threads,
      Duration patience,
      SecureRandom random,
      Consumer<String> progress,
      Optional<Parameters> parameters) {}

  /**
   * A finished generation.
   *
   * @param bytesSent by this server, to all others together
   */
  public record Outcome<T>(T result, int candidates, int rounds, long bytesSent) {}

  private final FramedLink link;
  private final Attendance attendance;
  private final KeygenTerms terms;
  private final Options options;
  private final UnaryOperator<Conversation> conduct;

  public Ceremony(Channel channel, KeygenTerms terms, Options options) {
    this(channel, terms, options, UnaryOperator.identity());
  }

  /** {@code conduct} wraps the conversation, so that tests can make a server cheat. */
  Ceremony(
      Channel channel, KeygenTerms terms, Options options, UnaryOperator<Conversation> conduct) {
    this.link = new FramedLink(channel, options.patience());
    this.attendance = new Attendance(link, options.random(), conduct);
    this.terms = terms;
    this.options = options;
    this.conduct = conduct;
  }

  /**
   * Makes a key with the others, and returns once every server has stored its key share.
   *
   * @throws PeerException if a peer fails, or disagrees on the terms
   * @throws CheatingException if a peer breaks the protocol
   */
  public Outcome<SharedPublicKey> share(ShareStore store) {
    return attend(
        workers -> {
          KeygenResult<KeyShare> found =
              link.names().size() == 2 ? betweenTwo(workers, this::shareOfTwo) : amongMany(workers);
          options.progress().accept("Storing the key shares");
          store(found.result(), store);
          return new KeygenResult<>(found.result().key(), found.candidates());
        });
  }

  /** The CA's part in a hand-over. The result is the key's SubjectPublicKeyInfo. */
  public Outcome<Bytes> give(HandOverLog log) {
    return attend(
        workers ->
            betweenTwo(
                workers,
                run -> {
                  log.started(run.id());
                  return malicious(run).give(publicKey -> log.handedOver(run.id(), publicKey));
                }));
  }

  /** The user's part in a hand-over. The store keeps the key, and gives its public part. */
  public Outcome<Bytes> take(Function<KeyPair, Bytes> store) {
    return attend(
        workers -> {
          KeygenResult<KeyPair> found = betweenTwo(workers, run -> malicious(run).take());
          return new KeygenResult<>(store.apply(found.result()), found.candidates());
        });
  }

  private <T> Outcome<T> attend(Function<RoundThreads, KeygenResult<T>> work) {
    KeygenResult<T> found = attendance.attend(options.threads(), work);
    return new Outcome<>(found.result(), found.candidates(), link.rounds(), link.bytesSent());
  }

  private <T> T betweenTwo(RoundThreads workers, Function<Run, T> protocol) {
    PartyInRun member =
        Greeting.hold(link, terms, Bytes.EMPTY, MessageReader::rest, options.random()).member();
    return attendance.betweenTwo(member, !terms.semiHonest(), workers, protocol);
  }

  private KeygenResult<KeyShare> shareOfTwo(Run run) {
    return terms.semiHonest()
        ? SemiHonestKeygen.share(run, terms.bits(), options.progress())
        : malicious(run).share();
  }

  private MaliciousKeygen malicious(Run run) {
    return new MaliciousKeygen(
        run,
        terms.bits(),
        options.parameters().orElseThrow(),
        options.random(),
        options.progress());
  }

  private KeygenResult<KeyShare> amongMany(RoundThreads workers) {
    RunSecrets own = RunSecrets.generate(options.random());
    Greeting<RunSecrets.Pledge> greeting =
        Greeting.hold(
            link, terms, own.pledge().toBytes(), RunSecrets.Pledge::read, options.random());
    PartyInRun member = greeting.member();
    SignedRounds rounds = new SignedRounds(link, member, own, greeting.extras());
    Coins coins = new Coins(own.seed(), member);
    Run run =
        new Run(member, conduct.apply(new Exchanges(rounds, member, coins, true)), coins, workers);
    try {
      return MultipartyKeygen.generate(run, terms.bits(), terms.threshold(), options.progress());
    } catch (Deviation failure) {
      options.progress().accept("A check has failed; replaying the run to name the cheater");
      throw rounds.blame(
          failure,
          played ->
              MultipartyKeygen.generate(played, terms.bits(), terms.threshold(), status -> {}),
          workers);
    }
  }

  /**
   * Stores the share in two phases. Until this server promises to keep it, no server can succeed,
   * so it may be discarded. Later, a missing promise leaves open whether a third server succeeded.
   */
  private void store(KeyShare share, ShareStore store) {
    PlainRounds rounds = new PlainRounds(link);
    store.prepare(share);
    try {
      announce(rounds, "stored");
    } catch (RuntimeException e) {
      store.discard();
      throw e;
    }
    try {
      announce(rounds, "keeping");
    } catch (PeerException | CheatingException e) {
      throw new PeerException(
          "the run broke off in its last round (" + e.getMessage() + "); " + store.adviceInDoubt());
    }
    store.commit();
  }

  private void announce(PlainRounds rounds, String word) {
    List<Bytes> answers = rounds.toAll(word, Bytes.utf8(word));
    for (int peer : link.peers()) {
      if (!answers.get(peer).equals(Bytes.utf8(word))) {
        throw link.fault(peer, "did not confirm that it has its share");
      }
    }
  }
}
