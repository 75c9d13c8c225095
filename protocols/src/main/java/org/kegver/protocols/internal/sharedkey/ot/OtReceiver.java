package org.kegver.protocols.internal.sharedkey.ot;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Keystream;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.sibling.base.Bytes;

/**
 * The choosing side of the extension (Ishai, Kilian, Nissim and Petrank). It has both seeds of each
 * column, and sends U = T ⊕ T′ ⊕ choices. Its pad is the hash of T's row. It belongs to one run.
 */
public final class OtReceiver {
  static final String STEP = "transfers";

  private final Run run;
  private final boolean checked;
  private final RowHash hash;
  private final List<Keystream> zeros;
  private final List<Keystream> ones;
  private long transfers;

  /** Runs the base transfers. If checked, each batch proves that a row has only one choice. */
  public OtReceiver(Run run, boolean checked) {
    this.run = run;
    this.checked = checked;
    this.hash = new RowHash(run);
    List<BaseOt.Seeds> seeds = new BaseOt(run).send();
    this.zeros = seeds.stream().map(pair -> new Keystream(pair.zero())).toList();
    this.ones = seeds.stream().map(pair -> new Keystream(pair.one())).toList();
  }

  /** The chosen pad of each transfer. Each choice is 0 or 1. */
  public Pads receive(byte[] choices) {
    int count = Tiles.count(choices.length) + (checked ? 1 : 0);
    long[][] padded = pad(choices, count);
    long[][] t = Tiles.from(zeros, count);
    run.tell(STEP, corrections(t, padded));
    if (checked) {
      Bytes seed = run.hear(ColumnCheck.SEED_STEP, in -> in.fixed(Coins.SEED_BYTES));
      run.tell(
          ColumnCheck.ANSWER_STEP,
          Bytes.concat(
              List.of(
                  Tiles.toBytes(ColumnCheck.hash(padded, seed)),
                  Tiles.toBytes(ColumnCheck.hash(t, seed)))));
    }
    Arrays.stream(t).forEach(Tiles::transpose);
    Pads pads = new Pads(hash, t, new long[2], transfers, choices.length);
    transfers += (long) count * Tiles.SIDE;
    return pads;
  }

  /** The choices in blocks of two words, and random ones after them. */
  private long[][] pad(byte[] choices, int count) {
    int spare = count * Tiles.SIDE - choices.length;
    byte[] all = Arrays.copyOf(choices, count * Tiles.SIDE);
    System.arraycopy(run.coins().bytes(spare).toArray(), 0, all, choices.length, spare);
    long[][] blocks = new long[count][2];
    for (int word = 0; word < 2 * count; word++) {
      blocks[word / 2][word % 2] = pack(all, word * Long.SIZE);
    }
    return blocks;
  }

  private static long pack(byte[] bits, int from) {
    long word = 0;
    for (int i = 0; i < Long.SIZE; i++) {
      word |= (bits[from + i] & 1L) << i;
    }
    return word;
  }

  private Bytes corrections(long[][] t, long[][] choices) {
    long[][] u = Tiles.from(ones, t.length);
    byte[] message = new byte[t.length * Tiles.BYTES];
    LongBuffer words = Tiles.words(message);
    for (int i = 0; i < t.length; i++) {
      correct(u[i], t[i], choices[i]);
      words.put(u[i]);
    }
    return Bytes.of(message);
  }

  private static void correct(long[] u, long[] t, long[] choices) {
    for (int j = 0; j < Tiles.SIDE; j++) {
      u[j] ^= t[j] ^ choices[0];
      u[Tiles.SIDE + j] ^= t[Tiles.SIDE + j] ^ choices[1];
    }
  }
}
