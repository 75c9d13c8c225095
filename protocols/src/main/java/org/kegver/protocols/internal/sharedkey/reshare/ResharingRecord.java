package org.kegver.protocols.internal.sharedkey.reshare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

/**
 * The new epoch that a run has dealt, with the signatures by which the new servers say that they
 * have stored their shares of it. It holds no secret.
 *
 * @param signatures one for each new server, which is valid, or empty if it has not arrived
 */
public record ResharingRecord(ResharingPlan plan, SharedPublicKey key, List<Bytes> signatures) {
  /** The longest DER of an ECDSA signature on P-256. */
  static final int MAX_SIGNATURE_BYTES = 72;

  public ResharingRecord {
    signatures = List.copyOf(signatures);
  }

  static ResharingRecord unsigned(ResharingPlan plan, SharedPublicKey key) {
    return new ResharingRecord(plan, key, Collections.nCopies(key.servers().size(), Bytes.EMPTY));
  }

  /** What each new server signs. It begins unlike anything that TLS 1.3 signs with the same key. */
  Bytes statement() {
    return FramedHash.label("shared/stored")
        .add(plan.fingerprint())
        .add(PublicKeyCodec.epoch(key))
        .frame();
  }

  /** Whether every new server has stored its share, so that the old shares may go. */
  public boolean isComplete() {
    return missing().isEmpty();
  }

  public List<String> missing() {
    return IntStream.range(0, signatures.size())
        .filter(server -> signatures.get(server).isEmpty())
        .mapToObj(key.servers()::get)
        .toList();
  }

  /** Adds the signature if it is valid and was missing. */
  ResharingRecord with(int server, Bytes signature) {
    if (signature.isEmpty()
        || !signatures.get(server).isEmpty()
        || !plan.to().servers().get(server).verifies(statement(), signature)) {
      return this;
    }
    List<Bytes> more = new ArrayList<>(signatures);
    more.set(server, signature);
    return new ResharingRecord(plan, key, more);
  }

  /** Adds those of the signatures, which are listed by server, that are valid. */
  ResharingRecord withAll(List<Bytes> shown) {
    ResharingRecord merged = this;
    for (int server = 0; server < Math.min(shown.size(), signatures.size()); server++) {
      merged = merged.with(server, shown.get(server));
    }
    return merged;
  }
}
