package org.kegver.evidence.sibling.pack;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.List;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * What the service says of a pack. It signs this, because the chain alone cannot show which rows
 * were chosen to be whole.
 *
 * @param first the period's first row
 * @param last the period's last row, which is {@code first - 1} if it has none
 * @param handedOverBefore whether an earlier row allowed another CA to issue
 * @param sha256 of each of {@link #PARTS}
 */
record PackManifest(
    String from,
    String to,
    long first,
    long last,
    boolean handedOverBefore,
    boolean handedOverAfter,
    List<String> sha256) {
  static final String NAME = "pack.json";
  static final String FORMAT = "kegver-pack";
  static final String BEFORE = "before.jsonl";
  static final String PERIOD = "period.jsonl";
  static final String AFTER = "after.jsonl";

  /** The files of rows, in the chain's order. */
  static final List<String> PARTS = List.of(BEFORE, PERIOD, AFTER);

  /** The file {@link #NAME}. The manifest is a text there, so that its exact bytes are signed. */
  record Signed(
      String format, long version, String manifest, Instant time, String key, String signature) {
    /** No checkpoint is of row 0, so this signature cannot pass for one. */
    Checkpoint asCheckpoint() throws FormatException {
      return new Checkpoint(
          0,
          Bytes.utf8(manifest).sha256(),
          time,
          StrictJson.hex("key", key, 32),
          StrictJson.hex("signature", signature, 64));
    }
  }

  /** A row that the pack holds whole. */
  record WholeRow(long seq, Instant time, String kind, String body) {}

  boolean covers(long seq) {
    return first <= seq && seq <= last;
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
