package org.kegver.protocols.internal.sharedkey.channel;

import java.util.Optional;
import org.kegver.sibling.base.Bytes;

/** Lets the fuzzer into this package. */
public final class Frames {
  private Frames() {}

  public static Optional<Bytes> readAndWrite(Bytes message) {
    return ChannelFrame.decode(message).map(ChannelFrame::encode);
  }
}
