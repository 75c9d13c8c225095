package org.kegver.evidence.sibling.ledger;

import java.math.BigInteger;
import java.time.Instant;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.proof.FramedHash;

/**
 * What a row of the ledger says.
 *
 * @param seq its place, from 1
 * @param time to the millisecond
 * @param body a JSON object, hashed as the text that it is
 */
public record LedgerEntry(long seq, Instant time, String kind, String body) {
  /** The chain's hash before the first row. */
  public static final Bytes GENESIS = Bytes.of(new byte[32]);

  /** Reads what {@link #json} wrote, less the hash. */
  public static LedgerEntry read(JsonObject row) throws FormatException {
    row.only("seq", "time", "kind", "body", "hash");
    return new LedgerEntry(row.number("seq"), row.time("time"), row.text("kind"), row.text("body"));
  }

  /** Stands for this entry in the proof of another. It hides whatever cannot be guessed whole. */
  public Bytes digest() {
    return FramedHash.label("ledger-entry")
        .add(BigInteger.valueOf(seq))
        .add(BigInteger.valueOf(time.toEpochMilli()))
        .add(kind)
        .add(body)
        .hash(32);
  }

  /** The chain's hash after one more entry. */
  public static Bytes link(Bytes previousHash, Bytes digest) {
    return FramedHash.label("ledger-link").add(previousHash).add(digest).hash(32);
  }

  /** The row as a line of an export, with the hash that is stored beside it. */
  public Json json(String hash) {
    return new Json()
        .put("seq", seq)
        .put("time", time)
        .put("kind", kind)
        .put("body", body)
        .put("hash", hash);
  }

  /** The body may hold a ticket. */
  @Override
  public String toString() {
    return "Entry[" + seq + ", " + kind + "]";
  }
}
