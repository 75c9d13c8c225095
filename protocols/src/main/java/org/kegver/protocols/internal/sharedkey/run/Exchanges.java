package org.kegver.protocols.internal.sharedkey.run;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/** A conversation in which parties commit by salted hashes, and open them a round later. */
public final class Exchanges implements Conversation {
  private static final int SALT_BYTES = 32;
  private static final int HASH_BYTES = 32;

  private final Rounds rounds;
  private final PartyInRun member;
  private final Coins coins;
  private final boolean binding;
  private Bytes heard;

  /** {@code binding} may be false if all parties are trusted to follow the protocol. */
  public Exchanges(Rounds rounds, PartyInRun member, Coins coins, boolean binding) {
    this.rounds = rounds;
    this.member = member;
    this.coins = coins;
    this.binding = binding;
    this.heard = member.run();
  }

  @Override
  public List<Bytes> round(String step, List<Bytes> outgoing) {
    return rounds.round(step, outgoing);
  }

  @Override
  public List<Bytes> broadcast(String step, Bytes message) {
    List<Bytes> all = round(step, Collections.nCopies(member.size(), message));
    FramedHash next = FramedHash.label("shared/heard").add(heard).add(step);
    all.forEach(each -> next.add(each.sha256()));
    heard = next.hash(HASH_BYTES);
    return all;
  }

  @Override
  public List<Bytes> exchange(String step, Bytes message) {
    if (!binding) {
      return broadcast(step, message);
    }
    Bytes salted = Bytes.concat(List.of(coins.bytes(SALT_BYTES), message));
    Bytes before = heard;
    List<Bytes> promises = broadcast(step, promise(before, member.self(), salted));
    List<Bytes> openings = broadcast(step, salted);
    List<Bytes> messages = new ArrayList<>();
    for (int party = 0; party < member.size(); party++) {
      Bytes opening = openings.get(party);
      Deviation.unless(
          opening.length() >= SALT_BYTES
              && promises.get(party).equals(promise(before, party, opening)),
          "the "
              + step
              + " from "
              + member.names().get(party)
              + " does not fit what was committed to here");
      messages.add(opening.slice(SALT_BYTES, opening.length()));
    }
    return messages;
  }

  @Override
  public void confirm() {
    Bytes own = heard;
    List<Bytes> all = broadcast("confirmation", own);
    for (int party = 0; party < member.size(); party++) {
      Deviation.unless(
          all.get(party).equals(own),
          member.names().get(party) + " says that it heard other messages");
    }
  }

  /** Hashes the history to fix run and round, and the party so that no peer can echo the hash. */
  private static Bytes promise(Bytes heardBefore, int party, Bytes salted) {
    return FramedHash.label("shared/promise")
        .add(heardBefore)
        .add(BigInteger.valueOf(party))
        .add(salted.sha256())
        .hash(HASH_BYTES);
  }
}
