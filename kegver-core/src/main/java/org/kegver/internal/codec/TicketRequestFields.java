package org.kegver.internal.codec;

import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import org.kegver.internal.proof.Seed;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;

/** The protocol's type TicketRequest: all that is fixed once the user has committed to a share. */
public record TicketRequestFields(
    Bytes parameters, String keyType, Bytes subject, Bytes names, Bytes commitment) {

  public static TicketRequestFields decode(Der request) throws FormatException {
    Fields fields = request.sequence().version1();
    return new TicketRequestFields(
        fields.next().octets(32),
        fields.next().utf8(),
        fields.next().octets(),
        fields.next().octets(),
        fields.last().octets());
  }

  public Bytes encoded() {
    return sequence(
        integer(1),
        octets(parameters),
        utf8(keyType),
        octets(subject),
        octets(names),
        octets(commitment));
  }

  public Bytes context() {
    return Seed.context(parameters, keyType, subject, names);
  }

  public Bytes binding() {
    return Seed.binding(context(), commitment);
  }
}
