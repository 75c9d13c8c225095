package org.kegver.protocols.internal.sharedkey.multiparty;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.proof.FramedHash;

/**
 * Evidence for a third server of what one server sent another, without the message itself.
 *
 * @param digest SHA-256 of the message
 */
record SignedDigest(Place place, Bytes digest, Bytes signature) {
  private static final int DIGEST_BYTES = 32;

  record Place(int round, int sender, int receiver) {
    Bytes statement(Bytes run, Bytes digest) {
      return FramedHash.label("shared/message")
          .add(run)
          .addAll(Stream.of(round, sender, receiver).map(BigInteger::valueOf).toList())
          .add(digest)
          .frame();
    }
  }

  /** Reads evidence from a peer. That peer is the receiver, so the message omits the field. */
  static SignedDigest read(MessageReader in, int servers, int receiver) throws FormatException {
    return new SignedDigest(
        new Place(in.number(Integer.MAX_VALUE), in.small(servers), receiver),
        in.fixed(DIGEST_BYTES),
        in.fixed(RunSecrets.SIGNATURE_BYTES));
  }

  void write(MessageWriter out) {
    out.number(place.round()).small(place.sender()).fixed(digest).fixed(signature);
  }

  boolean isSigned(Bytes run, List<RunSecrets.Pledge> pledges) {
    return pledges.get(place.sender()).verifies(place.statement(run, digest), signature);
  }
}
