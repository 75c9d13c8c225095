package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.math.BigInteger;
import java.time.Instant;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.proof.FramedHash;

/**
 * The service's signed word that its ledger had this hash after this row. A copy kept elsewhere
 * shows any later rewriting, even by someone who has the key.
 *
 * @param key the service's Ed25519 public key
 */
public record Checkpoint(long seq, Bytes hash, Instant time, Bytes key, Bytes signature) {
  public static Checkpoint sign(long seq, Bytes hash, Instant time, Bytes secretKey) {
    byte[] message = message(seq, hash, time);
    byte[] key = new byte[Ed25519.PUBLIC_KEY_SIZE];
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.generatePublicKey(secretKey.toArray(), 0, key, 0);
    Ed25519.sign(secretKey.toArray(), 0, message, 0, message.length, signature, 0);
    return new Checkpoint(seq, hash, time, Bytes.of(key), Bytes.of(signature));
  }

  /** Reads what {@link #json} wrote. The signature is not checked. */
  public static Checkpoint read(JsonObject fields) throws FormatException {
    require(fields.number("version") == 1, "its version is not 1");
    require(
        fields.only("version", "seq", "hash", "time", "key", "signature").number("seq") > 0,
        "it is of no row");
    return new Checkpoint(
        fields.number("seq"),
        fields.hex("hash", 32),
        fields.time("time"),
        fields.hex("key", Ed25519.PUBLIC_KEY_SIZE),
        fields.hex("signature", Ed25519.SIGNATURE_SIZE));
  }

  /** Whether the signature holds under {@link #key}. Whose key that is, the caller must know. */
  public boolean isSigned() {
    byte[] message = message(seq, hash, time);
    return key.length() == Ed25519.PUBLIC_KEY_SIZE
        && signature.length() == Ed25519.SIGNATURE_SIZE
        && Ed25519.verify(signature.toArray(), 0, key.toArray(), 0, message, 0, message.length);
  }

  public Json json() {
    return new Json()
        .put("version", 1)
        .put("seq", seq)
        .put("hash", hash.hex())
        .put("time", time)
        .put("key", key.hex())
        .put("signature", signature.hex());
  }

  private static byte[] message(long seq, Bytes hash, Instant time) {
    return FramedHash.label("ledger-checkpoint")
        .add(BigInteger.valueOf(seq))
        .add(hash)
        .add(BigInteger.valueOf(time.toEpochMilli()))
        .frame()
        .toArray();
  }
}
