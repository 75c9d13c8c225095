package org.kegver.protocols.sibling;

import java.util.List;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** What anyone may know of a shared key, as its public file or a share says it. */
public record SharedKeySummary(
    int bits,
    long exponent,
    String keyHash,
    String epoch,
    int threshold,
    List<String> servers,
    int pieces) {
  /** A share, without its secret. */
  public record Share(SharedKeySummary key, String server, int piecesHeld, boolean encrypted) {}

  public static SharedKeySummary ofPublicKey(Bytes der) throws FormatException {
    return of(PublicKeyCodec.decode(der));
  }

  /** Describes a share, and checks its pieces unless they are under a password. */
  public static Share ofShare(Bytes der) throws FormatException {
    ShareCodec.Stored stored = ShareCodec.decode(der);
    if (!stored.encrypted()) {
      stored.open(null);
    }
    SharedPublicKey key = stored.key();
    int held = key.quorum().piecesOf(stored.server()).size();
    return new Share(of(key), key.servers().get(stored.server()), held, stored.encrypted());
  }

  /** As in "2 of 3". */
  public String quorum() {
    return threshold + " of " + servers.size();
  }

  static SharedKeySummary of(SharedPublicKey key) {
    return new SharedKeySummary(
        key.n().bitLength(),
        key.e().longValueExact(),
        PublicKeyCodec.publicKeyInfo(key).sha256().hex(),
        PublicKeyCodec.epoch(key).hex(),
        key.threshold(),
        key.servers(),
        key.quorum().pieces());
  }
}
