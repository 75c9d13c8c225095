package org.kegver.internal.proof;

import java.security.SecureRandom;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/** The CA's Ed25519 key, which signs tickets and nothing else. */
public record TicketKey(Bytes secret) {
  public static TicketKey generate(SecureRandom random) {
    return new TicketKey(Bytes.of(new Ed25519PrivateKeyParameters(random).getEncoded()));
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
