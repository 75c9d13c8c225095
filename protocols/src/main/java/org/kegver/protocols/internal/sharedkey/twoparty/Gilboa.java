package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.keygen.Multiplier;
import org.kegver.protocols.internal.sharedkey.ot.OtReceiver;
import org.kegver.protocols.internal.sharedkey.ot.OtSender;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;

/**
 * Multiplication by oblivious transfer (Gilboa). To share a·b modulo m, the first party chooses by
 * each bit aⱼ, and the second sends tⱼ = r₀ − r₁ + 2^j·b. Their shares are Σ(chosen pad + aⱼ·tⱼ)
 * and −Σr₀.
 *
 * <p>Nothing here shows that a party used the right input, or that t is right.
 */
abstract class Gilboa implements Multiplier {
  private static final String STEP = "corrections";

  final Run run;

  private Gilboa(Run run) {
    this.run = run;
  }

  /** Runs the base transfers. */
  static Gilboa begin(Run run, boolean checked) {
    return run.self() == 0 ? new Chooser(run, checked) : new Offerer(run, checked);
  }

  /** Shares of f₁·g₂ + g₁·f₂. The inputs are below the modulus. */
  final BigInteger cross(BigInteger f, BigInteger g, BigInteger modulus) {
    return sumOfProducts(run.self() == 0 ? List.of(f, g) : List.of(g, f), modulus);
  }

  @Override
  public final List<BigInteger> multiply(
      List<BigInteger> f, List<BigInteger> g, BigInteger modulus) {
    List<BigInteger> shares = new ArrayList<>();
    for (int i = 0; i < f.size(); i++) {
      BigInteger own = f.get(i).multiply(g.get(i));
      shares.add(
          cross(f.get(i).mod(modulus), g.get(i).mod(modulus), modulus).add(own).mod(modulus));
    }
    return shares;
  }

  @Override
  public final int[] multiply(int[] f, int[] g, int[] primes) {
    int[] shares = run.self() == 0 ? sumsOfProducts(f, g, primes) : sumsOfProducts(g, f, primes);
    for (int i = 0; i < shares.length; i++) {
      shares[i] = Math.floorMod(shares[i] + f[i] * g[i], primes[i]);
    }
    return shares;
  }

  /** A share of the sum of each party's first factor times the other's first, and so on. */
  abstract BigInteger sumOfProducts(List<BigInteger> factors, BigInteger modulus);

  /** The same for two factors in each place. The shares are not reduced. */
  abstract int[] sumsOfProducts(int[] first, int[] second, int[] primes);

  private static int bits(int prime) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(prime);
  }

  /** Each transfer's modulus. A place takes one for each bit of each of its two factors. */
  private static int[] moduli(int[] primes) {
    int[] moduli = new int[2 * Arrays.stream(primes).map(Gilboa::bits).sum()];
    int at = 0;
    for (int prime : primes) {
      for (int left = 2 * bits(prime); left > 0; left--) {
        moduli[at++] = prime;
      }
    }
    return moduli;
  }

  private static final class Chooser extends Gilboa {
    private final OtReceiver transfers;

    Chooser(Run run, boolean checked) {
      super(run);
      this.transfers = new OtReceiver(run, checked);
    }

    @Override
    BigInteger sumOfProducts(List<BigInteger> factors, BigInteger modulus) {
      int bits = modulus.bitLength();
      byte[] choices = new byte[factors.size() * bits];
      for (int i = 0; i < choices.length; i++) {
        choices[i] = (byte) (factors.get(i / bits).testBit(i % bits) ? 1 : 0);
      }
      List<BigInteger> pads = transfers.receive(choices).below(modulus);
      List<BigInteger> t = run.hear(STEP, in -> in.allBelow(choices.length, modulus));
      BigInteger share = ZERO;
      for (int i = 0; i < choices.length; i++) {
        share = share.add(pads.get(i)).add(t.get(i).multiply(BigInteger.valueOf(choices[i])));
      }
      return share.mod(modulus);
    }

    @Override
    int[] sumsOfProducts(int[] first, int[] second, int[] primes) {
      int[] moduli = moduli(primes);
      byte[] choices = new byte[moduli.length];
      for (int i = 0, at = 0; i < primes.length; i++) {
        int bits = bits(primes[i]);
        at = spread(first[i] | second[i] << bits, 2 * bits, choices, at);
      }
      int[] pads = transfers.receive(choices).below(moduli);
      return addUp(pads, run.hear(STEP, in -> in.smalls(moduli)), choices, primes);
    }

    private static int spread(int value, int bits, byte[] choices, int at) {
      for (int j = 0; j < bits; j++) {
        choices[at + j] = (byte) (value >> j & 1);
      }
      return at + bits;
    }

    private static int[] addUp(int[] pads, int[] t, byte[] choices, int[] primes) {
      int[] shares = new int[primes.length];
      for (int i = 0, at = 0; i < primes.length; i++) {
        for (int end = at + 2 * bits(primes[i]); at < end; at++) {
          shares[i] += pads[at] + choices[at] * t[at];
        }
      }
      return shares;
    }
  }

  private static final class Offerer extends Gilboa {
    private final OtSender transfers;

    Offerer(Run run, boolean checked) {
      super(run);
      this.transfers = new OtSender(run, checked);
    }

    @Override
    BigInteger sumOfProducts(List<BigInteger> factors, BigInteger modulus) {
      int bits = modulus.bitLength();
      OtSender.Both pads = transfers.send(factors.size() * bits);
      List<BigInteger> zero = pads.zero().below(modulus);
      List<BigInteger> one = pads.one().below(modulus);
      MessageWriter t = new MessageWriter();
      BigInteger doubled = ZERO;
      for (int i = 0; i < zero.size(); i++) {
        doubled = i % bits == 0 ? factors.get(i / bits) : doubled.shiftLeft(1).mod(modulus);
        t.below(zero.get(i).subtract(one.get(i)).add(doubled).mod(modulus), modulus);
      }
      run.tell(STEP, t.toBytes());
      return zero.stream().reduce(ZERO, BigInteger::subtract).mod(modulus);
    }

    @Override
    int[] sumsOfProducts(int[] first, int[] second, int[] primes) {
      int[] moduli = moduli(primes);
      OtSender.Both pads = transfers.send(moduli.length);
      int[] zero = pads.zero().below(moduli);
      int[] t = pads.one().below(moduli);
      int[] shares = new int[primes.length];
      for (int i = 0, at = 0; i < primes.length; i++) {
        int bits = bits(primes[i]);
        shares[i] =
            offer(first[i], primes[i], zero, t, at)
                + offer(second[i], primes[i], zero, t, at + bits);
        at += 2 * bits;
      }
      run.tell(STEP, new MessageWriter().smalls(t).toBytes());
      return shares;
    }

    /** Puts each tⱼ in the place of its r₁, and returns the share. */
    private static int offer(int factor, int prime, int[] zero, int[] t, int from) {
      int share = 0;
      for (int j = 0; j < bits(prime); j++) {
        t[from + j] = (zero[from + j] - t[from + j] + prime + (factor << j)) % prime;
        share -= zero[from + j];
      }
      return share;
    }
  }
}
