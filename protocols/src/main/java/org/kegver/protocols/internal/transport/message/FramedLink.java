package org.kegver.protocols.internal.transport.message;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/**
 * Frames over a {@link Channel}. Each carries the run's identifier and its number on its link, so
 * none can be replayed, dropped, reordered or brought in from another run unnoticed.
 */
public final class FramedLink {
  public static final int ID_BYTES = 32;

  private static final int REASON_LENGTH = 400;

  /** What a frame is for. Its place here is its number on the wire. */
  public enum Kind {
    DATA,
    /** A check has failed, and the sender has begun the replay. */
    ALARM,
    /** The sender has left the run, and says why. */
    ABORT
  }

  /** A frame that belongs to this run and arrived in the right order. */
  public record Frame(Kind kind, Bytes body) {}

  private record Raw(Bytes run, int number, Frame frame) {}

  private static final List<Kind> KINDS = List.of(Kind.values());

  private final Channel channel;
  private final Duration patience;
  private final int[] sent;
  private final int[] received;
  private Bytes run = Bytes.of(new byte[ID_BYTES]);
  private long bytesSent;
  private boolean aborted;

  /** The patience is how long a peer may take over one message. */
  public FramedLink(Channel channel, Duration patience) {
    this.channel = channel;
    this.patience = patience;
    this.sent = new int[channel.names().size()];
    this.received = new int[sent.length];
  }

  public List<String> names() {
    return channel.names();
  }

  public int self() {
    return channel.self();
  }

  public List<Integer> peers() {
    return IntStream.range(0, sent.length).filter(party -> party != self()).boxed().toList();
  }

  /** Sets the run's identifier, which is all zeros until the parties have chosen it. */
  public void enter(Bytes identifier) {
    run = identifier;
  }

  public void send(int peer, Kind kind, Bytes body) {
    Bytes header =
        new MessageWriter().fixed(run).number(sent[peer]++).small(KINDS.indexOf(kind)).toBytes();
    bytesSent += header.length() + body.length();
    channel.send(peer, Bytes.concat(List.of(header, body)));
  }

  /** The peer's next frame. An ABORT frame is thrown as a PeerException instead. */
  public Frame receive(int peer) {
    return receive(peer, Duration.ZERO);
  }

  /** Like {@link #receive(int)}, with extra time for a peer that has work to do first. */
  public Frame receive(int peer, Duration allowance) {
    Raw raw = parse(peer, next(peer, patience.plus(allowance)));
    requireNoAbort(peer, raw.frame());
    if (!raw.run().equals(run)) {
      throw fault(peer, "sent a message of another run");
    }
    if (raw.number() != received[peer]++) {
      throw fault(peer, "sent a message out of turn, so one was replayed or dropped");
    }
    return raw.frame();
  }

  /** Tells the others why this party leaves. Only the first reason is sent. */
  public void abort(String reason) {
    if (!aborted) {
      aborted = true;
      peers().forEach(peer -> send(peer, Kind.ABORT, Bytes.utf8(shortened(reason))));
    }
  }

  /** Blames the peer. The link is authenticated, so a bad frame is its sender's fault. */
  public CheatingException fault(int peer, String clause) {
    String name = names().get(peer);
    return new CheatingException(List.of(name), name + " " + clause);
  }

  /** Reads a whole message of the peer's, who is at fault if it is malformed. */
  public <T> T decode(int peer, String what, Bytes message, MessageReader.Decoder<T> decoder) {
    try {
      return MessageReader.whole(message, decoder);
    } catch (FormatException e) {
      throw fault(peer, "sent a malformed " + what + ": " + e.getMessage());
    }
  }

  public long bytesSent() {
    return bytesSent;
  }

  /** How many frames each peer was sent. */
  public int rounds() {
    return Arrays.stream(sent).max().orElseThrow();
  }

  private Bytes next(int peer, Duration limit) {
    try {
      return channel.receive(peer, limit);
    } catch (PeerException silence) {
      // The peer may be waiting for a third party, so listen briefly for its reason to abort.
      abort(silence.getMessage());
      lastWords(peer).ifPresent(frame -> requireNoAbort(peer, frame));
      throw silence;
    }
  }

  private Optional<Frame> lastWords(int peer) {
    try {
      return Optional.of(parse(peer, channel.receive(peer, patience.dividedBy(20))).frame());
    } catch (PeerException none) {
      return Optional.empty();
    }
  }

  private void requireNoAbort(int peer, Frame frame) {
    if (frame.kind() == Kind.ABORT) {
      String reason = shortened(new String(frame.body().toArray(), StandardCharsets.UTF_8));
      throw new PeerException(names().get(peer) + " gave up, saying: " + Text.printable(reason));
    }
  }

  private Raw parse(int peer, Bytes message) {
    return decode(
        peer,
        "message",
        message,
        in ->
            new Raw(
                in.fixed(ID_BYTES),
                in.number(Integer.MAX_VALUE),
                new Frame(KINDS.get(in.small(KINDS.size())), in.rest())));
  }

  private static String shortened(String reason) {
    return reason.substring(0, Math.min(reason.length(), REASON_LENGTH));
  }
}
