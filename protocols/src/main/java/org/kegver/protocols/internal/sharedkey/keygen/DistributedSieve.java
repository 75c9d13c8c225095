package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;

/**
 * Draws shares of p and q that no prime of the sieve divides. For each prime, the servers draw
 * their residues, open p·q modulo it, and reject the draw on zero; the Chinese remainder theorem
 * joins the draws that are left. What is opened is n modulo that prime, which n shows anyway.
 *
 * <p>Malkin, Wu and Boneh (section 4.1) multiply one unit from each server instead. There a server
 * that gives 0 for its unit, and then adds a number to its share, fixes p modulo the whole sieve
 * and can factor n, and no later test notices. Here an honest server's residues always count.
 */
public final class DistributedSieve {
  /**
   * Shares of a candidate's factors.
   *
   * @param residues n modulo each prime of the sieve, which is public
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and boxing would cost time.
  public record Shares(BigInteger x, BigInteger y, int[] residues) {
    @Override
    public String toString() {
      return "Shares[secret]";
    }
  }

  private record Draw(int x, int y, int n) {}

  private final Run run;
  private final PrimeLayout layout;
  private final Products products;
  private final boolean audited;
  private final int[] primes;
  private final int[] constants;
  private final BigInteger multiples;

  /** For each prime, the draws that have passed and that no candidate has taken. */
  private final List<Queue<Draw>> passed = new ArrayList<>();

  /** If audited, every draw that gave zero is opened, so a false zero cannot reject a draw. */
  public DistributedSieve(Run run, PrimeLayout layout, Products products, boolean audited) {
    this.run = run;
    this.layout = layout;
    this.products = products;
    this.audited = audited;
    this.primes = layout.sieve().primes();
    this.constants = layout.sieve().residues(layout.prime(ZERO));
    this.multiples = layout.shareBound().divide(layout.sieve().product());
    Arrays.stream(primes).forEach(prime -> passed.add(new ArrayDeque<>()));
  }

  public List<Shares> next(int count) {
    // A pass leaves some queue short with odds under 1/4, so 32 passes fail with odds 2^−64.
    for (int pass = 0; passed.stream().anyMatch(queue -> queue.size() < count); pass++) {
      Deviation.unless(pass < 32, "the sieve rejects far too many draws");
      refill(count);
    }
    List<Shares> batch = new ArrayList<>();
    int[] x = new int[primes.length];
    int[] y = new int[primes.length];
    while (batch.size() < count) {
      int[] n = new int[primes.length];
      for (int i = 0; i < primes.length; i++) {
        Draw draw = passed.get(i).remove();
        x[i] = draw.x();
        y[i] = draw.y();
        n[i] = draw.n();
      }
      batch.add(new Shares(lift(x), lift(y), n));
    }
    return batch;
  }

  /** Uniform among the numbers in [0, R) with these residues. */
  private BigInteger lift(int[] residues) {
    BigInteger M = layout.sieve().product();
    BigInteger multiple = run.coins().below(multiples);
    return layout.sieve().combine(residues).add(M.multiply(multiple));
  }

  private void refill(int count) {
    IntStream.Builder wanted = IntStream.builder();
    for (int i = 0; i < primes.length; i++) {
      if (primes[i] <= run.size()) {
        fix(i, count);
      } else {
        for (int left = drawsFor(i, count); left > 0; left--) {
          wanted.add(i);
        }
      }
    }
    int[] places = wanted.build().toArray();
    int[] moduli = Arrays.stream(places).map(i -> primes[i]).toArray();
    int[] x = Arrays.stream(moduli).map(run.coins()::below).toArray();
    int[] y = Arrays.stream(moduli).map(run.coins()::below).toArray();
    int[] p = parts(places, x);
    int[] q = parts(places, y);
    int[] n = products.open("sieve", p, q, moduli);
    if (audited) {
      audit(IntStream.range(0, n.length).filter(j -> n[j] == 0).toArray(), p, q, moduli);
    }
    for (int j = 0; j < n.length; j++) {
      if (n[j] != 0) {
        passed.get(places[j]).add(new Draw(x[j], y[j], n[j]));
      }
    }
  }

  /** Enough draws to fill the prime's queue, plus three standard deviations and a few more. */
  private int drawsFor(int place, int count) {
    double odds = (primes[place] - 1.0) * (primes[place] - 1.0) / primes[place] / primes[place];
    double spare = 3 * Math.sqrt(count * (1 - odds)) + 3;
    return (int) Math.ceil((count + spare - passed.get(place).size()) / odds);
  }

  /** Sets p and q to −1 modulo a prime that is too small to give each server its own point. */
  private void fix(int place, int count) {
    int prime = primes[place];
    int own = 0;
    while (run.self() == 0 && (4 * own + constants[place] + 1) % prime != 0) {
      own++;
    }
    while (passed.get(place).size() < count) {
      passed.get(place).add(new Draw(own, own, 1));
    }
  }

  /** {@link PrimeLayout#part}, modulo each draw's prime. */
  private int[] parts(int[] places, int[] shares) {
    int leads = run.self() == 0 ? 1 : 0;
    return IntStream.range(0, places.length)
        .map(j -> (4 * shares[j] + leads * constants[places[j]]) % primes[places[j]])
        .toArray();
  }

  private void audit(int[] zeros, int[] p, int[] q, int[] moduli) {
    int[] opened =
        products.sums("zeros of the sieve", pairs(zeros, p, q), pairs(zeros, moduli, moduli));
    for (int i = 0; i < opened.length; i += 2) {
      Deviation.unless(opened[i] == 0 || opened[i + 1] == 0, "the sieve gave a false zero");
    }
  }

  private static int[] pairs(int[] places, int[] first, int[] second) {
    return Arrays.stream(places).flatMap(j -> IntStream.of(first[j], second[j])).toArray();
  }
}
