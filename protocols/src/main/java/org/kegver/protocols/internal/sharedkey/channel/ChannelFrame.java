package org.kegver.protocols.internal.sharedkey.channel;

import io.grpc.MethodDescriptor;
import java.util.List;
import java.util.Optional;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.ByteMethods;
import org.kegver.sibling.base.Bytes;

/** What one gRPC message holds: a byte for its kind, and for data, the protocol's message. */
record ChannelFrame(Kind kind, Bytes data) {
  /** A kind's position in this list is its byte on the wire. */
  enum Kind {
    HELLO,
    DATA,
    END
  }

  static final ChannelFrame HELLO = new ChannelFrame(Kind.HELLO, Bytes.EMPTY);
  static final ChannelFrame END = new ChannelFrame(Kind.END, Bytes.EMPTY);
  static final int MAX_BYTES = 1 + Channel.MESSAGE_BYTES;
  static final String SERVICE = "kegver.channel.v1.Channel";
  static final MethodDescriptor<Bytes, Bytes> METHOD = ByteMethods.stream(SERVICE, "Link");

  private static final List<Kind> KINDS = List.of(Kind.values());

  static Optional<ChannelFrame> decode(Bytes message) {
    return message.isEmpty() || message.at(0) >= KINDS.size()
        ? Optional.empty()
        : Optional.of(
            new ChannelFrame(KINDS.get(message.at(0)), message.slice(1, message.length())));
  }

  Bytes encode() {
    byte tag = (byte) KINDS.indexOf(kind);
    return Bytes.concat(List.of(Bytes.of(new byte[] {tag}), data));
  }
}
