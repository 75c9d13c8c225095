package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.kegver.InputException;
import org.kegver.evidence.internal.format.Lines;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.proof.FramedHash;

/**
 * The service's signed statement that its ledger had this hash after this row. A copy kept
 * elsewhere shows any later rewriting, even by someone who has the key.
 *
 * @param key the service's Ed25519 public key
 */
public record Checkpoint(long seq, Bytes hash, Instant time, Bytes key, Bytes signature) {
  /** Every Ed25519 public key begins with these bytes in the form of RFC 8410. */
  private static final Bytes KEY_PREFIX = Bytes.fromHex("302a300506032b6570032100");

  /** Takes each checkpoint of a file. Its signature has not been checked. */
  public interface Sink {
    void accept(Checkpoint checkpoint) throws FormatException;
  }

  record Fields(long version, long seq, String hash, Instant time, String key, String signature) {}

  public static Checkpoint sign(long seq, Bytes hash, Instant time, Bytes secretKey) {
    byte[] message = message(seq, hash, time);
    byte[] key = new byte[Ed25519.PUBLIC_KEY_SIZE];
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.generatePublicKey(secretKey.toArray(), 0, key, 0);
    Ed25519.sign(secretKey.toArray(), 0, message, 0, message.length, signature, 0);
    return new Checkpoint(seq, hash, time, Bytes.of(key), Bytes.of(signature));
  }

  /**
   * Reads a file of checkpoints, one to a line. A crash can cut a line short, so such lines are
   * passed over, and their number is returned.
   */
  public static long readAll(InputStream in, Sink sink) throws IOException {
    Lines lines = new Lines(in);
    long cut = 0;
    try {
      for (Optional<String> line = lines.next(); line.isPresent(); line = lines.next()) {
        if (Lines.isCutShort(line.orElseThrow())) {
          cut++;
        } else {
          sink.accept(StrictJson.read(line.orElseThrow(), Checkpoint.class));
        }
      }
    } catch (FormatException e) {
      throw new InputException(
          "line " + lines.number() + " is not a good checkpoint: " + e.getMessage());
    }
    return cut;
  }

  /** The file ledger.pem, for the public key that signs checkpoints. */
  public static String keyPem(Bytes key) {
    return FileKind.PUBLIC_KEY.pem(Bytes.concat(List.of(KEY_PREFIX, key)));
  }

  /** Reads the ledger keys in a file such as ledger.pem, which must hold at least one. */
  public static List<Bytes> readKeys(byte[] file) {
    List<Bytes> keys = new ArrayList<>();
    int start = KEY_PREFIX.length();
    for (Bytes der : FormatException.asInput(() -> UserFile.read(file).all(FileKind.PUBLIC_KEY))) {
      if (der.length() != start + Ed25519.PUBLIC_KEY_SIZE
          || !der.slice(0, start).equals(KEY_PREFIX)) {
        throw new InputException(
            "this is not the Ed25519 key of a ledger; give the service's ledger.pem");
      }
      keys.add(der.slice(start, der.length()));
    }
    return keys;
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Checkpoint of(Fields fields) throws FormatException {
    require(fields.version == 1, "its version is not 1");
    require(fields.seq > 0, "it is of no row");
    return new Checkpoint(
        fields.seq,
        StrictJson.hex("hash", fields.hash, 32),
        fields.time,
        StrictJson.hex("key", fields.key, Ed25519.PUBLIC_KEY_SIZE),
        StrictJson.hex("signature", fields.signature, Ed25519.SIGNATURE_SIZE));
  }

  @JsonValue
  Fields fields() {
    return new Fields(1, seq, hash.hex(), time, key.hex(), signature.hex());
  }

  /** Whether the signature holds under {@link #key}. The caller must check whose key that is. */
  public boolean isSigned() {
    byte[] message = message(seq, hash, time);
    return key.length() == Ed25519.PUBLIC_KEY_SIZE
        && signature.length() == Ed25519.SIGNATURE_SIZE
        && Ed25519.verify(signature.toArray(), 0, key.toArray(), 0, message, 0, message.length);
  }

  public Json json() {
    return StrictJson.write(this);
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
