package org.kegver.protocols.internal.sharedkey.multiparty;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.keygen.Multiplier;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;

/**
 * Multiplication by Ben-Or, Goldwasser and Wigderson (Malkin, Wu and Boneh, section 2.1). Each
 * server deals its factors on random polynomials, of so low a degree that the servers' points fix
 * their product. It hides the factors from any ⌊(ℓ − 1)/2⌋ of ℓ servers, and from no more.
 *
 * <p>Server i has the point i + 1, so every prime factor of a modulus must exceed ℓ. Each product
 * gets a fresh sharing of zero, without which the shares would show the product's polynomial.
 */
final class Bgw implements Multiplier {
  private static final String STEP = "polynomials";

  /** For each product, a server is sent a point of f, a point of g and a share of zero. */
  private static final int WIDTH = 3;

  private final Run run;
  private final int degree;

  /** This server's Lagrange coefficient at 0. For the points 1 to ℓ it is ± a binomial one. */
  private final int weight;

  Bgw(Run run) {
    // The polynomials would have degree 0, so each server would send the other its secrets.
    if (run.size() < 3) {
      throw new IllegalArgumentException("BGW hides nothing among fewer than three servers");
    }
    this.run = run;
    this.degree = (run.size() - 1) / 2;
    int binomial = 1;
    for (int i = 0; i <= run.self(); i++) {
      binomial = binomial * (run.size() - i) / (i + 1);
    }
    this.weight = run.self() % 2 == 0 ? binomial : -binomial;
  }

  @Override
  public int[] multiply(int[] f, int[] g, int[] primes) {
    int[][] dealt = new int[run.size()][WIDTH * primes.length];
    int[] moduli = new int[WIDTH * primes.length];
    for (int i = 0; i < primes.length; i++) {
      deal(f[i], primes[i], dealt, WIDTH * i);
      deal(g[i], primes[i], dealt, WIDTH * i + 1);
      dealZero(primes[i], dealt, WIDTH * i + 2);
      Arrays.fill(moduli, WIDTH * i, WIDTH * (i + 1), primes[i]);
    }
    int[] own =
        Products.sumsModulo(
            run.round(
                STEP,
                server -> new MessageWriter().smalls(dealt[server]),
                server -> in -> in.smalls(moduli)),
            moduli);
    int[] shares = new int[primes.length];
    for (int i = 0; i < primes.length; i++) {
      long product = (long) weight * own[WIDTH * i] * own[WIDTH * i + 1];
      shares[i] = Math.floorMod(product + own[WIDTH * i + 2], primes[i]);
    }
    return shares;
  }

  @Override
  public List<BigInteger> multiply(List<BigInteger> f, List<BigInteger> g, BigInteger modulus) {
    List<List<BigInteger>> dealt = new ArrayList<>();
    for (int i = 0; i < f.size(); i++) {
      dealt.add(deal(f.get(i), modulus));
      dealt.add(deal(g.get(i), modulus));
      dealt.add(dealZero(modulus));
    }
    List<List<BigInteger>> received =
        run.round(
            STEP,
            server ->
                new MessageWriter()
                    .allBelow(dealt.stream().map(points -> points.get(server)).toList(), modulus),
            server -> in -> in.allBelow(dealt.size(), modulus));
    return IntStream.range(0, f.size())
        .mapToObj(
            i ->
                Products.sumAt(received, WIDTH * i)
                    .multiply(Products.sumAt(received, WIDTH * i + 1))
                    .multiply(BigInteger.valueOf(weight))
                    .add(Products.sumAt(received, WIDTH * i + 2))
                    .mod(modulus))
        .toList();
  }

  /** Horner's rule at all points at once. Nine servers and 12-bit primes keep it below 2^26. */
  private void deal(int secret, int prime, int[][] dealt, int place) {
    for (int power = degree; power > 0; power--) {
      int coefficient = run.coins().below(prime);
      for (int server = 0; server < dealt.length; server++) {
        dealt[server][place] = (dealt[server][place] + coefficient) * (server + 1);
      }
    }
    for (int[] points : dealt) {
      points[place] = (points[place] + secret) % prime;
    }
  }

  private void dealZero(int prime, int[][] dealt, int place) {
    int sum = 0;
    for (int server = 1; server < dealt.length; server++) {
      dealt[server][place] = run.coins().below(prime);
      sum += dealt[server][place];
    }
    dealt[0][place] = Math.floorMod(-sum, prime);
  }

  private List<BigInteger> deal(BigInteger secret, BigInteger modulus) {
    List<BigInteger> coefficients = draw(degree, modulus);
    List<BigInteger> points = new ArrayList<>();
    for (int server = 0; server < run.size(); server++) {
      BigInteger value = ZERO;
      for (BigInteger coefficient : coefficients) {
        value = value.add(coefficient).multiply(BigInteger.valueOf(server + 1L));
      }
      points.add(value.add(secret).mod(modulus));
    }
    return points;
  }

  private List<BigInteger> dealZero(BigInteger modulus) {
    List<BigInteger> shares = new ArrayList<>(draw(run.size() - 1, modulus));
    shares.add(shares.stream().reduce(ZERO, BigInteger::subtract).mod(modulus));
    return shares;
  }

  private List<BigInteger> draw(int count, BigInteger modulus) {
    return Stream.generate(() -> run.coins().below(modulus)).limit(count).toList();
  }
}
