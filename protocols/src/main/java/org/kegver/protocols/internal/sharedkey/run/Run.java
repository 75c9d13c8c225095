package org.kegver.protocols.internal.sharedkey.run;

import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageReader.Decoder;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.proof.FramedHash;

/**
 * Gives a protocol its messages, randomness and threads. Lists of messages are indexed by party.
 */
public final class Run {
  private static final int TOSS_BYTES = 32;

  private final PartyInRun member;
  private final Conversation conversation;
  private final Coins coins;
  private final RoundThreads workers;
  private long hashes;

  public Run(PartyInRun member, Conversation conversation, Coins coins, RoundThreads workers) {
    this.member = member;
    this.conversation = conversation;
    this.coins = coins;
    this.workers = workers;
  }

  /** The run's identifier, which all parties share and no other run has. */
  public Bytes id() {
    return member.run();
  }

  public int self() {
    return member.self();
  }

  public int size() {
    return member.size();
  }

  public List<String> names() {
    return member.names();
  }

  public Coins coins() {
    return coins;
  }

  public RoundThreads workers() {
    return workers;
  }

  /** Starts a hash unique to this run and call. All parties must call this in the same order. */
  public FramedHash hash(String label) {
    return FramedHash.label("shared/" + label).add(member.run()).add(BigInteger.valueOf(hashes++));
  }

  /** Sends each party its own message. The decoders are indexed by sender. */
  public <T> List<T> round(
      String step, IntFunction<MessageWriter> messages, IntFunction<Decoder<T>> decoders) {
    List<Bytes> outgoing =
        IntStream.range(0, size()).mapToObj(party -> messages.apply(party).toBytes()).toList();
    return decode(step, conversation.round(step, outgoing), decoders);
  }

  /** For two parties: sends the other a message, and requires an empty one in return. */
  public void tell(String step, Bytes message) {
    Deviation.unless(betweenTwo(step, message).isEmpty(), "it spoke out of turn");
  }

  /** For two parties: receives the message that the other sends with {@link #tell}. */
  public <T> T hear(String step, Decoder<T> decoder) {
    return decode(step, 1 - self(), betweenTwo(step, Bytes.EMPTY), decoder);
  }

  /** For two parties: both send in one round. The other may see our message before it sends. */
  public <T> T swap(String step, MessageWriter message, Decoder<T> decoder) {
    int other = 1 - self();
    return decode(step, other, conversation.broadcast(step, message.toBytes()).get(other), decoder);
  }

  /** See {@link Conversation#broadcast}. */
  public <T> List<T> broadcast(
      String step, MessageWriter message, IntFunction<Decoder<T>> decoders) {
    return decode(step, conversation.broadcast(step, message.toBytes()), decoders);
  }

  /** See {@link Conversation#exchange}. */
  public <T> List<T> exchange(
      String step, MessageWriter message, IntFunction<Decoder<T>> decoders) {
    return decode(step, conversation.exchange(step, message.toBytes()), decoders);
  }

  /** A joint coin toss, whose bytes are random if at least one party is honest. */
  public Bytes toss(String step) {
    MessageWriter own = new MessageWriter().fixed(coins.bytes(TOSS_BYTES));
    FramedHash hash = hash("toss");
    exchange(step, own, party -> in -> in.fixed(TOSS_BYTES)).forEach(hash::add);
    return hash.hash(TOSS_BYTES);
  }

  /** See {@link Conversation#confirm}. */
  public void confirm() {
    conversation.confirm();
  }

  private Bytes betweenTwo(String step, Bytes message) {
    return conversation.round(step, List.of(message, message)).get(1 - self());
  }

  private <T> List<T> decode(String step, List<Bytes> messages, IntFunction<Decoder<T>> decoders) {
    return IntStream.range(0, size())
        .mapToObj(party -> decode(step, party, messages.get(party), decoders.apply(party)))
        .toList();
  }

  private <T> T decode(String step, int party, Bytes message, Decoder<T> decoder) {
    try {
      return MessageReader.whole(message, decoder);
    } catch (FormatException e) {
      throw new Deviation(
          names().get(party) + "'s message for the " + step + " is malformed: " + e.getMessage());
    }
  }
}
