package org.kegver.protocols.internal.sharedkey.multiparty;

import java.math.BigInteger;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/**
 * Ends a run and reveals its sender's seed. A forwarded alarm carries the signature of the server
 * that raised it, so nobody can raise a false alarm anonymously or in another's name.
 *
 * @param raiser the server whose own check failed
 * @param seed the sender's, who need not be the raiser
 */
record Alarm(int raiser, Bytes signature, Bytes seed) {
  static Alarm raise(PartyInRun member, RunSecrets own) {
    return new Alarm(member.self(), own.sign(statement(member, member.self())), own.seed());
  }

  /** Reads and checks what that peer sent. */
  static Alarm read(
      FramedLink link, PartyInRun member, List<RunSecrets.Pledge> pledges, int peer, Bytes body) {
    Alarm alarm =
        link.decode(
            peer,
            "alarm",
            body,
            in ->
                new Alarm(
                    in.small(member.size()),
                    in.fixed(RunSecrets.SIGNATURE_BYTES),
                    in.fixed(Coins.SEED_BYTES)));
    if (!pledges.get(alarm.raiser).verifies(statement(member, alarm.raiser), alarm.signature)) {
      throw link.fault(peer, "sent an alarm with a forged signature");
    }
    if (!pledges.get(peer).isOpenedBy(alarm.seed)) {
      throw link.fault(peer, "opened another seed than it had committed to");
    }
    return alarm;
  }

  Alarm passedOn(RunSecrets own) {
    return new Alarm(raiser, signature, own.seed());
  }

  Bytes toBytes() {
    return new MessageWriter().small(raiser).fixed(signature).fixed(seed).toBytes();
  }

  @Override
  public String toString() {
    return "the alarm of server " + raiser;
  }

  private static Bytes statement(PartyInRun member, int raiser) {
    return FramedHash.label("shared/alarm")
        .add(member.run())
        .add(BigInteger.valueOf(raiser))
        .frame();
  }
}
