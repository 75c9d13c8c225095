package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;

/**
 * That a row is in the ledger: the chain's hash before it, and the digests of the rows from it to a
 * signed checkpoint.
 */
public record RowProof(
    LedgerEntry entry, Bytes previous, List<Bytes> digests, Checkpoint checkpoint) {
  public static RowProof read(JsonObject line) throws FormatException {
    line.only("row", "previous", "digests", "checkpoint");
    RowProof proof =
        new RowProof(
            LedgerEntry.read(line.object("row")),
            line.hex("previous", 32),
            line.hexList("digests", 32),
            Checkpoint.read(line.object("checkpoint")));
    require(
        line.object("row").hex("hash", 32).equals(proof.hash()),
        "row " + proof.entry.seq() + " does not match its hash");
    return proof;
  }

  /** Whose key signed the checkpoint, the caller must know. */
  public void check() throws FormatException {
    Bytes hash = hash();
    for (Bytes digest : digests) {
      hash = LedgerEntry.link(hash, digest);
    }
    require(
        checkpoint.seq() == entry.seq() + digests.size() && hash.equals(checkpoint.hash()),
        "row " + entry.seq() + " does not lead to its checkpoint");
    require(
        checkpoint.isSigned(),
        "the signature on the checkpoint of row " + checkpoint.seq() + " does not hold");
  }

  public Json json() {
    return new Json()
        .put("row", entry.json(hash().hex()))
        .put("previous", previous.hex())
        .put("digests", digests.stream().map(Bytes::hex).toList())
        .put("checkpoint", checkpoint.json());
  }

  private Bytes hash() {
    return LedgerEntry.link(previous, entry.digest());
  }
}
