package org.kegver.protocols.internal.sharedkey.reshare;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.kegver.protocols.internal.sharedkey.ceremony.Attendance;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.ceremony.Greeting;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Exchanges;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.PlainRounds;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** One server's part in one run of a resharing, from the greeting to the last signature. */
final class ResharingCeremony {
  /**
   * What this server brings.
   *
   * @param identity its fresh TLS key, or its old one if it leaves
   * @param share of the old epoch, if it is a dealer
   * @param password for the new share
   */
  record Participant(PartyIdentity identity, Optional<KeyShare> share, Optional<char[]> password) {}

  private final FramedLink link;
  private final ResharingPlan plan;
  private final EpochStore store;
  private final Ceremony.Options options;

  ResharingCeremony(
      Channel channel, ResharingPlan plan, EpochStore store, Ceremony.Options options) {
    this.link = new FramedLink(channel, options.patience());
    this.plan = plan;
    this.store = store;
    this.options = options;
  }

  /** Returns once the store has the signatures of all new servers. It erases nothing. */
  void run(Participant own) {
    run(own, UnaryOperator.identity(), Redealing.Splitter.HONEST);
  }

  /** {@code conduct} wraps the conversation, so that tests can make a server cheat. */
  void run(Participant own, UnaryOperator<Conversation> conduct, Redealing.Splitter splitter) {
    new Attendance(link, options.random(), conduct)
        .attend(
            options.threads(),
            workers -> {
              try {
                Run run = greet(conduct, workers);
                Redealing redealing = new Redealing(link, run, plan, options.progress());
                return collectSignatures(store(run, redealing.deal(own.share(), splitter), own));
              } catch (Deviation failure) {
                // Only a replay could show who is at fault, and that would open the key.
                throw new CheatingException(List.of(), failure.getMessage());
              }
            });
  }

  private Run greet(UnaryOperator<Conversation> conduct, RoundThreads workers) {
    Map<String, String> terms = new LinkedHashMap<>();
    terms.put("protocol", "resharing 1");
    terms.put("plan", plan.fingerprint().hex());
    PartyInRun member =
        Greeting.hold(link, () -> terms, Bytes.EMPTY, MessageReader::rest, options.random())
            .member();
    Coins coins = new Coins(options.random());
    Conversation conversation = new Exchanges(new PlainRounds(link), member, coins, true);
    return new Run(member, conduct.apply(conversation), coins, workers);
  }

  private ResharingRecord store(Run run, Redealing.Dealt dealt, Participant own) {
    ResharingRecord unsigned = ResharingRecord.unsigned(plan, dealt.key());
    if (dealt.share().isEmpty()) {
      // A leaving dealer signs nothing, so it must know the epoch before the others can finish.
      store.expect(unsigned);
      run.confirm();
      return unsigned;
    }
    run.confirm();
    options.progress().accept("Storing the new share");
    KeyShare share = dealt.share().orElseThrow();
    String pem = ShareCodec.pem(share, own.password().orElse(null), options.random());
    ResharingRecord signed =
        store.add(
            unsigned,
            own.identity(),
            pem,
            written -> written.share(own.password()::orElseThrow).equals(share));
    Bytes signature = signed.signatures().get(share.server());
    link.peers().forEach(peer -> link.send(peer, FramedLink.Kind.DATA, signature));
    return signed;
  }

  /** Hears every new server, even after one has failed, since each signature is worth keeping. */
  private ResharingRecord collectSignatures(ResharingRecord own) {
    options.progress().accept("Waiting for every new server to store its share");
    ResharingRecord record = own;
    List<RuntimeException> failures = new ArrayList<>();
    for (int peer : link.peers()) {
      int server = plan.to().names().indexOf(link.names().get(peer));
      try {
        if (server >= 0) {
          record = record.with(server, link.receive(peer).body());
          if (record.signatures().get(server).isEmpty()) {
            throw link.fault(peer, "sent a false signature for its stored share");
          }
        }
      } catch (PeerException | CheatingException e) {
        failures.add(e);
      }
    }
    store.merge(record.statement().sha256(), record.signatures());
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return record;
  }
}
