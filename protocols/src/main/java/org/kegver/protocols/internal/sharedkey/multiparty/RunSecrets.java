package org.kegver.protocols.internal.sharedkey.multiparty;

import java.security.SecureRandom;
import java.util.List;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.proof.FramedHash;

/**
 * A server's two secrets for one run. The seed of its coins is revealed if a check fails. The
 * Ed25519 key that signs its messages is never revealed.
 */
public record RunSecrets(Bytes seed, Bytes signingKey) {
  static final int SIGNATURE_BYTES = Ed25519.SIGNATURE_SIZE;

  private static final int HASH_BYTES = 32;

  /** What a server publishes before the run: its seed's hash and its public signing key. */
  public record Pledge(Bytes seedHash, Bytes publicKey) {
    public static Pledge read(MessageReader in) throws FormatException {
      return new Pledge(in.fixed(HASH_BYTES), in.fixed(Ed25519.PUBLIC_KEY_SIZE));
    }

    public Bytes toBytes() {
      return Bytes.concat(List.of(seedHash, publicKey));
    }

    boolean isOpenedBy(Bytes seed) {
      return seedHash.equals(hash(seed));
    }

    boolean verifies(Bytes statement, Bytes signature) {
      byte[] message = statement.toArray();
      return Ed25519.verify(
          signature.toArray(), 0, publicKey.toArray(), 0, message, 0, message.length);
    }
  }

  public static RunSecrets generate(SecureRandom random) {
    return new RunSecrets(Coins.newSeed(random), Coins.newSeed(random));
  }

  public Pledge pledge() {
    byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(signingKey.toArray(), 0, publicKey, 0);
    return new Pledge(hash(seed), Bytes.of(publicKey));
  }

  Bytes sign(Bytes statement) {
    byte[] message = statement.toArray();
    byte[] signature = new byte[SIGNATURE_BYTES];
    Ed25519.sign(signingKey.toArray(), 0, message, 0, message.length, signature, 0);
    return Bytes.of(signature);
  }

  private static Bytes hash(Bytes seed) {
    return FramedHash.label("shared/seed").add(seed).hash(HASH_BYTES);
  }
}
