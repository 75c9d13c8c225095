package org.kegver.internal.format;

import static org.kegver.internal.format.DerWriter.bool;
import static org.kegver.internal.format.DerWriter.integer;
import static org.kegver.internal.format.DerWriter.octets;
import static org.kegver.internal.format.DerWriter.sequence;
import static org.kegver.internal.format.DerWriter.time;

import java.time.Instant;
import org.kegver.internal.Bytes;

/** The type Receipt. */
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
