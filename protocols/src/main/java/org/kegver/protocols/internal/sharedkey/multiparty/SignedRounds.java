package org.kegver.protocols.internal.sharedkey.multiparty;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Rounds;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.sibling.base.Bytes;

/** Rounds whose messages are signed, and remembered by digest for a {@link Replay}. */
public final class SignedRounds implements Rounds {
  private final FramedLink link;
  private final PartyInRun member;
  private final RunSecrets own;
  private final List<RunSecrets.Pledge> pledges;
  private final List<SignedDigest> received = new ArrayList<>();
  private final Map<Integer, Alarm> alarms = new HashMap<>();
  private int rounds;

  public SignedRounds(
      FramedLink link, PartyInRun member, RunSecrets own, List<RunSecrets.Pledge> pledges) {
    this.link = link;
    this.member = member;
    this.own = own;
    this.pledges = List.copyOf(pledges);
  }

  @Override
  public List<Bytes> round(String step, List<Bytes> outgoing) {
    int round = rounds++;
    for (int peer : link.peers()) {
      Bytes message = outgoing.get(peer);
      Bytes statement =
          new SignedDigest.Place(round, member.self(), peer)
              .statement(member.run(), message.sha256());
      link.send(peer, FramedLink.Kind.DATA, Bytes.concat(List.of(own.sign(statement), message)));
    }
    List<Bytes> incoming = new ArrayList<>(outgoing);
    link.peers().forEach(peer -> incoming.set(peer, receive(round, peer)));
    return incoming;
  }

  private Bytes receive(int round, int peer) {
    FramedLink.Frame frame = link.receive(peer);
    Bytes body = frame.body();
    if (frame.kind() == FramedLink.Kind.ALARM) {
      Alarm alarm = Alarm.read(link, member, pledges, peer, body);
      alarms.put(peer, alarm);
      throw new Deviation(member.names().get(alarm.raiser()) + " raised the alarm");
    }
    if (body.length() >= RunSecrets.SIGNATURE_BYTES) {
      Bytes message = body.slice(RunSecrets.SIGNATURE_BYTES, body.length());
      SignedDigest evidence =
          new SignedDigest(
              new SignedDigest.Place(round, peer, member.self()),
              message.sha256(),
              body.slice(0, RunSecrets.SIGNATURE_BYTES));
      if (evidence.isSigned(member.run(), pledges)) {
        received.add(evidence);
        return message;
      }
    }
    throw link.fault(peer, "sent a message that it had not signed");
  }

  /**
   * Ends the run after a failed check, and finds out whose fault it was. This opens the seed, so it
   * must never be called once this server has said that its share is stored.
   *
   * @param protocol what an honest server runs
   */
  public CheatingException blame(Deviation failure, Consumer<Run> protocol, RoundThreads workers) {
    Alarm alarm =
        alarms.values().stream()
            .findFirst()
            .map(heard -> heard.passedOn(own))
            .orElseGet(() -> Alarm.raise(member, own));
    return new Replay(link, member, pledges, protocol, workers)
        .run(failure, alarm, alarms, received, rounds);
  }
}
