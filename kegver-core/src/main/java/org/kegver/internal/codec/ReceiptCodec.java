package org.kegver.internal.codec;

import static org.kegver.sibling.format.DerWriter.bool;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.time;

import java.time.Instant;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;

/** The DER codec of the protocol's type Receipt. */
public final class ReceiptCodec {
  /** A receipt's fields. */
  public record Value(Bytes parameters, Bytes transcript, boolean online, Instant verifiedAt) {}

  private ReceiptCodec() {}

  public static Value decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    return new Value(
        fields.next().octets(32),
        fields.next().octets(32),
        fields.next().bool(),
        fields.last().time());
  }

  public static Bytes encode(Value receipt) {
    return sequence(
        integer(1),
        octets(receipt.parameters()),
        octets(receipt.transcript()),
        bool(receipt.online()),
        time(receipt.verifiedAt()));
  }
}
