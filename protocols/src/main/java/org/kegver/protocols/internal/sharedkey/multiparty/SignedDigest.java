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
 * Shows a third server what one server sent another, without the message itself.
 *
 * @param digest SHA-256 of the message
 */
record SignedDigest(Place place, Bytes digest, Bytes signature) {
  private static final int DIGEST_BYTES = 32;

  /** Which message of a run. */
  record Place(int round, int sender, int receiver) {
    /** What the sender signs. */
    Bytes statement(Bytes run, Bytes digest) {
      return FramedHash.label("shared/message")
          .add(run)
          .addAll(Stream.of(round, sender, receiver).map(BigInteger::valueOf).toList())
          .add(digest)
          .frame();
    }
  }

  /** The receiver is whoever brings the evidence. */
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
