package org.kegver.internal.codec;

import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.time;

import java.time.Instant;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;

/** The protocol's type Ticket. Its signature is not yet checked. */
public record TicketFields(Body body, Bytes signature) {
  public static final int NONCE_BYTES = 32;

  /** The part that the CA signs and the seed hashes. */
  public record Body(Bytes binding, Bytes nonce, Instant issuedAt, int attempt) {
    public Bytes encoded() {
      return sequence(octets(binding), octets(nonce), time(issuedAt), integer(attempt));
    }
  }

  public static TicketFields decode(Der ticket) throws FormatException {
    Fields outer = ticket.sequence();
    Fields body = outer.next().sequence();
    return new TicketFields(
        new Body(
            body.next().octets(32),
            body.next().octets(NONCE_BYTES),
            body.next().time(),
            body.last().integer("the ticket's attempt", 0, Integer.MAX_VALUE)),
        outer.last().octets(64));
  }

  public Bytes encoded() {
    return sequence(body.encoded(), octets(signature));
  }
}
