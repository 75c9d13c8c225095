package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.proof.FramedHash;

/**
 * Goes through candidates in batches, and yields those that pass Fermat's test, in order. Nothing
 * of a discarded candidate is used again.
 */
public final class CandidateSearch {
  /** Powers are the main cost, so small groups waste few tests after the one that passes. */
  private static final int TESTS_AT_ONCE = 120;

  /** The steps that differ between a search by two servers and one by three or more. */
  public interface Method {
    /** How many candidates share the rounds of the cheap steps. */
    int batchSize();

    /** Whether to draw the next batch during the powers, since drawing mostly waits for peers. */
    default boolean drawsAhead() {
      return false;
    }

    /** The product of each pair of factors. */
    List<BigInteger> moduli(List<DistributedSieve.Shares> batch);

    /** Returns the candidates that have no small factor. */
    List<Candidate> divide(List<Candidate> candidates);
  }

  private final Run run;
  private final PrimeLayout layout;
  private final DistributedSieve sieve;
  private final Method method;
  private final Consumer<String> progress;
  private final Queue<Candidate> untested = new ArrayDeque<>();
  private final Queue<Candidate> survivors = new ArrayDeque<>();
  private int drawn;

  public CandidateSearch(
      Run run,
      PrimeLayout layout,
      DistributedSieve sieve,
      Method method,
      Consumer<String> progress) {
    this.run = run;
    this.layout = layout;
    this.sieve = sieve;
    this.method = method;
    this.progress = progress;
  }

  public Candidate next() {
    while (survivors.isEmpty()) {
      report(untested.isEmpty() ? drawn : untested.element().number() - 1);
      if (untested.isEmpty()) {
        drawBatch();
      }
      testSome();
    }
    return survivors.remove();
  }

  private void report(int tried) {
    progress.accept(
        String.format(
            Locale.ROOT,
            "Tried %,d candidates; %,d are needed on average",
            tried,
            layout.expectedCandidates()));
  }

  private void drawBatch() {
    // The cap limits how often a cheater can spoil a good candidate and wait for another.
    Deviation.unless(drawn < layout.cap(), "no key came of " + Text.count(drawn, "candidate"));
    List<DistributedSieve.Shares> batch =
        sieve.next(Math.min(method.batchSize(), layout.cap() - drawn));
    List<BigInteger> moduli = method.moduli(batch);
    List<Candidate> candidates = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      drawn++;
      if (moduli.get(i).bitLength() == layout.bits()) {
        candidates.add(new Candidate(drawn, moduli.get(i), batch.get(i).x(), batch.get(i).y()));
      }
    }
    untested.addAll(method.divide(candidates));
  }

  /** A fourth power, which makes the round Fermat's test: γ^φ = 1, with no symbol to compute. */
  private static BigInteger fermatBase(Bytes seed, BigInteger n) {
    BigInteger root = FramedHash.label("shared/fermat").add(seed).add(n).draw(1, n).get(0);
    BigInteger square = Arithmetic.current().multiply(root, root, n);
    return Arithmetic.current().multiply(square, square, n);
  }

  private void testSome() {
    List<Candidate> some =
        Stream.generate(untested::remove).limit(Math.min(TESTS_AT_ONCE, untested.size())).toList();
    Bytes seed = run.hash("first-bases").hash(Coins.SEED_BYTES);
    List<Biprimality.Trial> trials =
        run.workers()
            .map(
                some.size(),
                i -> new Biprimality.Trial(some.get(i), fermatBase(seed, some.get(i).n())));
    Supplier<List<Boolean>> test = new Biprimality(run, layout).begin("first test", trials);
    if (method.drawsAhead() && untested.isEmpty() && drawn < layout.cap()) {
      drawBatch();
    }
    List<Boolean> passed = test.get();
    IntStream.range(0, some.size()).filter(passed::get).mapToObj(some::get).forEach(survivors::add);
  }
}
