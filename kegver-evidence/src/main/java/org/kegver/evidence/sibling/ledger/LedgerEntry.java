package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.proof.FramedHash;
import tools.jackson.databind.node.ObjectNode;

/**
 * A row of the ledger as it is stored and hashed.
 *
 * @param seq its place, from 1
 * @param time to the millisecond
 * @param body a JSON object, whose exact text is hashed
 */
public record LedgerEntry(long seq, Instant time, String kind, String body) {
  /** The chain's hash before the first row. */
  public static final Bytes GENESIS = Bytes.of(new byte[32]);

  /** A row as a line of an export, with the hash that is stored beside it. */
  record Line(long seq, Instant time, String kind, String body, String hash) {
    LedgerEntry entry() {
      return new LedgerEntry(seq, time, kind, body);
    }
  }

  /**
   * Shows that a row is in the ledger, by the chain's hash before it and the digests of the rows
   * from it to a signed checkpoint.
   */
  public record Proof(
      LedgerEntry entry, Bytes previous, List<Bytes> digests, Checkpoint checkpoint) {
    private record Fields(Line row, String previous, List<String> digests, Checkpoint checkpoint) {}

    public static Proof read(String line) throws FormatException {
      Fields fields = StrictJson.read(line, Fields.class);
      List<Bytes> digests = new ArrayList<>();
      for (String digest : fields.digests) {
        digests.add(StrictJson.hex("digests", digest, 32));
      }
      Proof proof =
          new Proof(
              fields.row.entry(),
              StrictJson.hex("previous", fields.previous, 32),
              digests,
              fields.checkpoint);
      require(
          StrictJson.hex("hash", fields.row.hash, 32).equals(proof.hash()),
          "row " + fields.row.seq + " does not match its hash");
      return proof;
    }

    /** The caller must still check whose key signed the checkpoint. */
    public void check() throws FormatException {
      Bytes hash = hash();
      for (Bytes digest : digests) {
        hash = link(hash, digest);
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
      return link(previous, entry.digest());
    }
  }

  public static LedgerEntry of(long seq, Instant time, LedgerRow row) {
    return new LedgerEntry(seq, time, kindOf(row.getClass()), row.json().toString());
  }

  /** Reads the row if it has this type. Callers thus skip the kinds that they do not know. */
  public <T extends LedgerRow> Optional<T> read(Class<T> type) throws FormatException {
    if (!kind.equals(kindOf(type))) {
      return Optional.empty();
    }
    ObjectNode fields = StrictJson.object(body);
    if (LedgerAction.class.isAssignableFrom(type)) {
      require(fields.path("action").isString(), "an action has no name");
      if (!fields.path("action").stringValue().equals(nameOf(type))) {
        return Optional.empty();
      }
    }
    return Optional.of(StrictJson.read(fields, type));
  }

  /** Reads the row as the type that it names. It is empty for a type of a later release. */
  public Optional<LedgerRow> row() throws FormatException {
    ObjectNode fields = StrictJson.object(body);
    boolean action = kind.equals("action");
    String name = action ? fields.path("action").asString("") : kind;
    for (Class<?> type : (action ? LedgerAction.class : LedgerRow.class).getPermittedSubclasses()) {
      if (type.isRecord() && nameOf(type.asSubclass(LedgerRow.class)).equals(name)) {
        return Optional.of(StrictJson.read(fields, type.asSubclass(LedgerRow.class)));
      }
    }
    return Optional.empty();
  }

  /** Reads a row that another row or an index says is of this type. */
  public <T extends LedgerRow> T readAs(Class<T> type) throws FormatException {
    return read(type)
        .orElseThrow(() -> new FormatException("row " + seq + " is no " + nameOf(type)));
  }

  static String nameOf(Class<? extends LedgerRow> type) {
    return type.getAnnotation(JsonTypeName.class).value();
  }

  private static String kindOf(Class<? extends LedgerRow> type) {
    return LedgerAction.class.isAssignableFrom(type) ? "action" : nameOf(type);
  }

  /**
   * The hash that represents this entry in the proof of another entry. It reveals the entry only to
   * someone who can guess all of it.
   */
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

  /** Leaves out the body, which may hold a ticket. */
  @Override
  public String toString() {
    return "Entry[" + seq + ", " + kind + "]";
  }
}
