package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.Collection;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** What an auditor knows without asking the service: its keys, and checkpoints that were kept. */
public final class Anchors {
  private final Set<Bytes> keys;
  private final NavigableMap<Long, Bytes> kept = new TreeMap<>();

  /** With no key, a checkpoint under any key counts. */
  public Anchors(Collection<Bytes> keys) {
    this.keys = Set.copyOf(keys);
  }

  public void keep(Checkpoint checkpoint) throws FormatException {
    require(checkpoint.isSigned(), "its signature does not hold");
    require(
        allows(checkpoint.key()), "it is signed by another key than the ledger key that was given");
    Bytes earlier = kept.putIfAbsent(checkpoint.seq(), checkpoint.hash());
    require(
        earlier == null || earlier.equals(checkpoint.hash()),
        "another signed checkpoint gives row "
            + checkpoint.seq()
            + " another hash, so the ledger was restored or rewritten, or these are of two ledgers");
  }

  public boolean pinsKey() {
    return !keys.isEmpty();
  }

  public boolean allows(Bytes key) {
    return keys.isEmpty() || keys.contains(key);
  }

  /** The row of the newest checkpoint that was kept, or 0. */
  public long lastKept() {
    return kept.isEmpty() ? 0 : kept.lastKey();
  }

  Optional<Bytes> hashAt(long seq) {
    return Optional.ofNullable(kept.get(seq));
  }
}
