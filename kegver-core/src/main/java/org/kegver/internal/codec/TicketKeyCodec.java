package org.kegver.internal.codec;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import org.kegver.internal.proof.TicketKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Oids;

/** The ticket key, as an ordinary Ed25519 key in PKCS#8 (RFC 8410). */
public final class TicketKeyCodec {
  private TicketKeyCodec() {}

  public static TicketKey decode(Bytes der) throws FormatException {
    Fields fields = Der.lenient(der).sequence();
    fields.next().integer("its version", 0, 1);
    require(
        fields.next().encoded().equals(sequence(oid(Oids.ED25519))),
        "this is a private key, but not the Ed25519 key that signs tickets");
    return new TicketKey(Der.lenient(fields.next().octets()).octets(32));
  }

  public static Bytes encode(TicketKey key) {
    return sequence(integer(0), sequence(oid(Oids.ED25519)), octets(octets(key.secret())));
  }
}
