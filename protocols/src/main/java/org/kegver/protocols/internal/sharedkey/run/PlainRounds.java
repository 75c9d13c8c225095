package org.kegver.protocols.internal.sharedkey.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** Unsigned rounds over a link, for messages that need never be shown to a third party. */
public record PlainRounds(FramedLink link) implements Rounds {
  @Override
  public List<Bytes> round(String step, List<Bytes> outgoing) {
    link.peers().forEach(peer -> link.send(peer, FramedLink.Kind.DATA, outgoing.get(peer)));
    List<Bytes> incoming = new ArrayList<>(outgoing);
    for (int peer : link.peers()) {
      FramedLink.Frame frame = link.receive(peer);
      if (frame.kind() != FramedLink.Kind.DATA) {
        throw new PeerException(
            link.names().get(peer)
                + " says that a check has failed, which does not show who cheated");
      }
      incoming.set(peer, frame.body());
    }
    return incoming;
  }

  public List<Bytes> toAll(String step, Bytes message) {
    return round(step, Collections.nCopies(link.names().size(), message));
  }
}
