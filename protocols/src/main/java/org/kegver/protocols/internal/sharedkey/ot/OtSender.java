package org.kegver.protocols.internal.sharedkey.ot;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Keystream;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.sibling.base.Bytes;

/**
 * The side of the extension that learns both pads. It has a secret bit Δⱼ and one seed for each
 * column, and forms W = its stream ⊕ Δⱼ·U. So each row of W is T's, plus Δ where the choice is 1.
 * It belongs to one run, which must end at a failed check: that may have shown bits of Δ.
 */
public final class OtSender {
  /** The pads for the choices 0 and 1. */
  public record Both(Pads zero, Pads one) {}

  private final Run run;
  private final boolean checked;
  private final RowHash hash;
  private final long[] delta;

  /** For each word of a tile, all ones if its column's Δⱼ is 1. */
  private final long[] masks = new long[Tiles.WORDS];

  private final List<Keystream> streams;
  private long transfers;

  /** Runs the base transfers. See {@link OtReceiver#OtReceiver}. */
  public OtSender(Run run, boolean checked) {
    this.run = run;
    this.checked = checked;
    this.hash = new RowHash(run);
    this.delta = Tiles.toWords(run.coins().bytes(Tiles.SIDE / Byte.SIZE));
    Arrays.setAll(masks, i -> -(delta[i % Tiles.SIDE / Long.SIZE] >>> (i % Long.SIZE) & 1));
    this.streams =
        new BaseOt(run).receive(j -> (int) masks[j] & 1).stream().map(Keystream::new).toList();
  }

  /**
   * Both pads of that many transfers.
   *
   * @throws Deviation if the check fails
   */
  public Both send(int wanted) {
    int count = Tiles.count(wanted) + (checked ? 1 : 0);
    long[][] w = Tiles.from(streams, count);
    LongBuffer u =
        Tiles.words(run.hear(OtReceiver.STEP, in -> in.fixed(count * Tiles.BYTES)).toArray());
    Bytes seed = run.coins().bytes(Coins.SEED_BYTES);
    if (checked) {
      run.tell(ColumnCheck.SEED_STEP, seed);
    }
    long[] correction = new long[Tiles.WORDS];
    for (long[] tile : w) {
      u.get(correction);
      addWhereDelta(tile, correction);
    }
    if (checked) {
      check(ColumnCheck.hash(w, seed));
    }
    Arrays.stream(w).forEach(Tiles::transpose);
    Both both =
        new Both(
            new Pads(hash, w, new long[2], transfers, wanted),
            new Pads(hash, w, delta, transfers, wanted));
    transfers += (long) count * Tiles.SIDE;
    return both;
  }

  /** Every L(Wⱼ) must be L(Tⱼ) + Δⱼ·L(choices). */
  private void check(long[] ofW) {
    long[] answer =
        Tiles.toWords(
            run.hear(ColumnCheck.ANSWER_STEP, in -> in.fixed(2 * Long.BYTES + Tiles.BYTES)));
    long[] ofChoices = new long[Tiles.WORDS];
    Arrays.setAll(ofChoices, i -> answer[i / Tiles.SIDE]);
    long[] expected = Arrays.copyOfRange(answer, 2, answer.length);
    addWhereDelta(expected, ofChoices);
    Deviation.unless(
        Tiles.toBytes(expected).equals(Tiles.toBytes(ofW)),
        "the choices in a batch of oblivious transfers are inconsistent");
  }

  private void addWhereDelta(long[] tile, long[] other) {
    for (int i = 0; i < Tiles.WORDS; i++) {
      tile[i] ^= other[i] & masks[i];
    }
  }
}
