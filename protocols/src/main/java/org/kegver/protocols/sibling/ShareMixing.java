package org.kegver.protocols.sibling;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.math.Arithmetic;

/** For the demo: does what a thief would do with share files, whatever their epochs. */
public final class ShareMixing {
  private ShareMixing() {}

  /** Whether the pieces in these unencrypted shares of one key make a valid signature together. */
  public static boolean canSign(List<Path> files) {
    List<KeyShare> shares =
        files.stream().map(file -> BoundedReads.read(file, ShareCodec::read).open(null)).toList();
    SharedPublicKey key = shares.get(0).key();
    Arithmetic arithmetic = Arithmetic.current();
    Map<Integer, BigInteger> powers = new HashMap<>();
    for (KeyShare share : shares) {
      List<Integer> held = share.key().quorum().piecesOf(share.server());
      for (int i = 0; i < held.size(); i++) {
        powers.putIfAbsent(
            held.get(i), arithmetic.secretPower(key.g(), share.pieces().get(i), key.n()));
      }
    }
    BigInteger signature = arithmetic.product(powers.values(), key.n());
    return arithmetic.publicPower(signature, key.e(), key.n()).equals(key.g());
  }
}
