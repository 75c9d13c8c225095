package org.kegver.protocols.internal.experimental;

import java.security.KeyPair;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.PrivateKeys;

/**
 * Makes a key with servers that never see it. A server that fails ends the run with a {@code
 * PeerException}, and one that is caught lying with a {@code CheatingException}.
 */
public record AidedKeygen(BlindingMethod method) {
  /** The two files of a new key, in PEM. */
  public record Made(String privateKey, String publicKey) {
    @Override
    public String toString() {
      return "Made[secret]";
    }
  }

  /** An ordinary RSA key, with two servers. */
  public static AidedKeygen standard(int bits) {
    return new AidedKeygen(new BlindingMethod.Standard(bits));
  }

  /** An unbalanced key, with one server or with two. */
  public static AidedKeygen unbalanced(int servers) {
    return new AidedKeygen(
        servers == 1
            ? BlindingMethod.OneServer.fastest(UnbalancedSizes.ONE_SERVER)
            : new BlindingMethod.TwoServers(UnbalancedSizes.TWO_SERVERS));
  }

  public long expectedAttempts() {
    return Math.round(method.expectedAttempts());
  }

  /** The progress is the number of attempts so far. */
  public Made make(
      List<? extends CryptoServer> servers,
      char @Nullable [] password,
      SecureRandom random,
      IntConsumer progress) {
    Attempt found = new AidedSearch(method, servers, new Coins(random)).run(progress);
    if (method instanceof BlindingMethod.Unbalanced unbalanced) {
      UnbalancedPublicKey publicKey = new UnbalancedPublicKey(found.modulus(), unbalanced.sizes());
      UnbalancedKey key = new UnbalancedKey(publicKey, found.candidates().get(0));
      return new Made(
          FileKind.UNBALANCED_KEY.pem(UnbalancedCodec.encode(key, password, random)),
          FileKind.UNBALANCED_PUBLIC_KEY.pem(UnbalancedCodec.encode(publicKey)));
    }
    KeyPair key = PrivateKeys.rsa(found.candidates().get(0), found.candidates().get(1));
    return new Made(
        PrivateKeys.pem(key.getPrivate(), password, random),
        FileKind.PUBLIC_KEY.pem(Bytes.of(key.getPublic().getEncoded())));
  }
}
