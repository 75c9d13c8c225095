package org.kegver.protocols.internal.transport.message;

import java.time.Duration;
import java.util.List;
import org.kegver.sibling.base.Bytes;

/**
 * One party's private, authenticated and ordered links to the others. A protocol knows nothing else
 * of the network. One thread at a time sends and receives; any may close.
 */
public interface Channel extends AutoCloseable {
  /** The maximum length of a message. */
  int MESSAGE_BYTES = 16 << 20;

  /** No protocol runs this many messages ahead of its peer, so a channel need not hold more. */
  int BACKLOG = 8;

  /** All parties, this one too, in the order that all agree on. A party is its index here. */
  List<String> names();

  int self();

  /**
   * Queues a message, and does not wait for the peer. If the link has failed, the next {@link
   * #receive} from that peer says so, after the messages that arrived before the failure.
   */
  void send(int peer, Bytes message);

  /**
   * The peer's next message.
   *
   * @throws PeerException if none comes in time, or the link has failed or was closed
   */
  Bytes receive(int peer, Duration patience);

  /** Delivers what is queued if that takes only moments, and ends the links. */
  @Override
  void close();
}
