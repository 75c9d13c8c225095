package org.kegver.internal.proof;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.security.SecureRandom;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.proof.FramedHash;

/** The CA's Ed25519 key, which signs tickets and nothing else. */
public record TicketKey(Bytes secret) {
  public static TicketKey generate(SecureRandom random) {
    return new TicketKey(Bytes.of(new Ed25519PrivateKeyParameters(random).getEncoded()));
  }

  /** Reads an ordinary Ed25519 key in PKCS#8 (RFC 8410). */
  public static TicketKey decode(Bytes der) throws FormatException {
    Fields fields = Der.lenient(der).sequence();
    fields.next().integer("its version", 0, 1);
    require(
        fields.next().encoded().equals(sequence(oid(Oids.ED25519))),
        "this is a private key, but not the Ed25519 key that signs tickets");
    return new TicketKey(Der.lenient(fields.next().octets()).octets(32));
  }

  public Bytes encoded() {
    return sequence(integer(0), sequence(oid(Oids.ED25519)), octets(octets(secret)));
  }

  public Bytes publicKey() {
    byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(secret.toArray(), 0, publicKey, 0);
    return Bytes.of(publicKey);
  }

  public Bytes sign(Bytes ticketBody) {
    byte[] message = message(ticketBody);
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.sign(secret.toArray(), 0, message, 0, message.length, signature, 0);
    return Bytes.of(signature);
  }

  public static boolean verify(Bytes publicKey, Bytes ticketBody, Bytes signature) {
    byte[] message = message(ticketBody);
    return Ed25519.verify(
        signature.toArray(), 0, publicKey.toArray(), 0, message, 0, message.length);
  }

  private static byte[] message(Bytes ticketBody) {
    return FramedHash.label("ticket").add(ticketBody).frame().toArray();
  }
}
