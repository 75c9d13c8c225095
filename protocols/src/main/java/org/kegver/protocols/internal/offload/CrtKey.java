package org.kegver.protocols.internal.offload;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import org.bouncycastle.util.BigIntegers;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;

/** An RSA private key of two primes, with the fields of RFC 8017, section 3.2. */
public record CrtKey(
    RsaPublicKey publicKey,
    BigInteger p,
    BigInteger q,
    BigInteger dp,
    BigInteger dq,
    BigInteger inverseOfQ) {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** The bit length of 65537. {@link CallLimits#UNIT} assumes a public exponent of this size. */
  private static final int USUAL_EXPONENT_BITS = 17;

  /** A result failed its check: the key's parts do not fit, or the machine has a fault. */
  public static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Fault() {
      super("a private-key result failed its check, and was withheld");
    }
  }

  public CrtKey {
    CallLimits.require(
        p.multiply(q).equals(publicKey.n())
            && isExponent(dp, p)
            && isExponent(dq, q)
            && Integers.isBelow(inverseOfQ, p),
        "the parts of the RSA key do not fit together");
  }

  public static CrtKey of(RSAPrivateCrtKey key) {
    return new CrtKey(
        new RsaPublicKey(key.getModulus(), key.getPublicExponent()),
        key.getPrimeP(),
        key.getPrimeQ(),
        key.getPrimeExponentP(),
        key.getPrimeExponentQ(),
        key.getCrtCoefficient());
  }

  /**
   * The e-th root of a value below n.
   *
   * <p>Dividing by p takes a time that depends on the dividend, which must therefore not be a
   * stranger's choice (Brumley and Boneh, 2003). So the powers are of u = x^(e−1)·r^e for a fresh
   * r, and x^d = x·r·u^(−d) needs no inverse.
   *
   * @throws Fault in place of a wrong result. One that is right modulo one prime only would factor
   *     n (Boneh, DeMillo and Lipton, 1997).
   */
  public BigInteger root(BigInteger x) {
    Arithmetic arithmetic = Arithmetic.current();
    BigInteger n = publicKey.n();
    BigInteger r = randomBelow(n);
    BigInteger xr = arithmetic.multiply(x, r, n);
    BigInteger u =
        arithmetic.multiply(arithmetic.publicPower(xr, publicKey.e().subtract(ONE), n), r, n);
    BigInteger modP = arithmetic.secretPower(u, p.subtract(ONE).subtract(dp), p);
    BigInteger modQ = arithmetic.secretPower(u, q.subtract(ONE).subtract(dq), q);
    BigInteger joined =
        arithmetic.multiply(modP.subtract(modQ), inverseOfQ, p).multiply(q).add(modQ);
    BigInteger root = arithmetic.multiply(joined, xr, n);
    if (!publicKey.isRoot(root, x)) {
      throw new Fault();
    }
    return root;
  }

  /** Uniform in [1, bound). */
  public static BigInteger randomBelow(BigInteger bound) {
    return BigIntegers.createRandomInRange(ONE, bound.subtract(ONE), RANDOM);
  }

  /** Blinding and checking each raise to e modulo n. A 256-bit e nearly doubles the count. */
  long work() {
    long n = publicKey.n().bitLength();
    int longerThanUsual = Math.max(0, publicKey.e().bitLength() - USUAL_EXPONENT_BITS);
    return CallLimits.work(p.bitLength(), p.bitLength())
        + CallLimits.work(q.bitLength(), q.bitLength())
        + 2L * longerThanUsual * n * n;
  }

  private static boolean isExponent(BigInteger exponent, BigInteger prime) {
    return exponent.signum() > 0 && exponent.compareTo(prime.subtract(ONE)) < 0;
  }

  @Override
  public String toString() {
    return "the private part of " + publicKey;
  }
}
