package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;

/** Small primes, and the Chinese remainder theorem over them. */
public final class CrtBasis {
  private final int[] primes;
  private final BigInteger product;
  private final int limbs;

  /** For each prime, the limbs of the number that is 1 modulo it and 0 modulo the others. */
  private final long[][] units;

  /** For each prime, the place value 2^(32j) of each limb j, modulo that prime. */
  private final long[][] places;

  CrtBasis(int[] primes) {
    this.primes = primes.clone();
    this.product =
        Arrays.stream(primes).mapToObj(BigInteger::valueOf).reduce(ONE, BigInteger::multiply);
    this.limbs = product.bitLength() / Integer.SIZE + 2;
    this.units = new long[primes.length][];
    this.places = new long[primes.length][limbs];
    for (int i = 0; i < primes.length; i++) {
      BigInteger prime = BigInteger.valueOf(primes[i]);
      BigInteger others = product.divide(prime);
      units[i] = toLimbs(others.multiply(Arithmetic.java().inverse(others.mod(prime), prime)));
      places[i][0] = 1;
      for (int j = 1; j < limbs; j++) {
        places[i][j] = (places[i][j - 1] << Integer.SIZE) % primes[i];
      }
    }
  }

  public int[] primes() {
    return primes.clone();
  }

  public int size() {
    return primes.length;
  }

  public BigInteger product() {
    return product;
  }

  /** The number below the product that has these residues. */
  public BigInteger combine(int[] residues) {
    long[] sum = new long[limbs];
    for (int i = 0; i < primes.length; i++) {
      long[] unit = units[i];
      for (int j = 0; j < limbs; j++) {
        sum[j] += unit[j] * residues[i];
      }
    }
    ByteBuffer bytes = ByteBuffer.allocate(limbs * Integer.BYTES);
    long carry = 0;
    for (int j = 0; j < limbs; j++) {
      carry = (carry >>> Integer.SIZE) + sum[j];
      bytes.putInt((limbs - 1 - j) * Integer.BYTES, (int) carry);
    }
    return new BigInteger(1, bytes.array()).mod(product);
  }

  /** The residues of a number that is not negative. */
  public int[] residues(BigInteger value) {
    long[] digits = toLimbs(value.mod(product));
    int[] residues = new int[primes.length];
    for (int i = 0; i < primes.length; i++) {
      long[] worth = places[i];
      long sum = 0;
      for (int j = 0; j < limbs; j++) {
        sum += digits[j] * worth[j];
      }
      residues[i] = (int) (sum % primes[i]);
    }
    return residues;
  }

  /** 32 bits each, the lowest first. */
  private long[] toLimbs(BigInteger value) {
    ByteBuffer bytes = ByteBuffer.wrap(Integers.toUnsigned(value, limbs * Integer.BYTES).toArray());
    long[] digits = new long[limbs];
    for (int j = limbs - 1; j >= 0; j--) {
      digits[j] = Integer.toUnsignedLong(bytes.getInt());
    }
    return digits;
  }
}
