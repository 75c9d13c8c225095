package org.kegver.internal.codec;

import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.integers;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;

import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.Trapdoor;

/** The protocol's type Trapdoor, with the fingerprint of the parameters that it opens. */
public record TrapdoorFields(Bytes parameters, Trapdoor trapdoor) {

  public static TrapdoorFields decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    return new TrapdoorFields(
        fields.next().octets(32),
        new Trapdoor(
            fields.next().integer(),
            fields.next().integer(),
            fields.last().integers(FujisakiOkamoto.GENERATORS)));
  }

  public Bytes encoded() {
    return sequence(
        integer(1),
        octets(parameters),
        integer(trapdoor.p()),
        integer(trapdoor.q()),
        integers(trapdoor.logarithms()));
  }
}
