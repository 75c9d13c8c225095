package org.kegver.sibling.demo;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.kegver.internal.primes.PrimeSearch;
import org.kegver.internal.proof.SecretKey;
import org.kegver.internal.proof.Unigen;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SigningKey;

/** A deliberately weak RSA-2048 key of neighbouring primes. Its private key is never exposed. */
public final class HandPickedKey {
  private static final int PRIME_BITS = 1024;
  private static final int WINDOW = 1 << 16;

  private HandPickedKey() {}

  /** A correctly signed request for such a key, with the names and transcript of an honest one. */
  public static String request(byte[] honestRequest, SecureRandom random) throws FormatException {
    Request honest = Request.read(honestRequest);
    BigInteger start =
        new BigInteger(PRIME_BITS, random).setBit(PRIME_BITS - 1).setBit(PRIME_BITS - 2).setBit(0);
    BigInteger p = primeAfter(start);
    SigningKey key = new SigningKey(new SecretKey.Rsa(p, primeAfter(p)));
    return FileKind.REQUEST.pem(
        Request.write(
            key,
            honest.subject().encoded(),
            honest.names(),
            honest.transcript().map(Der::encoded)));
  }

  private static BigInteger primeAfter(BigInteger odd) {
    BigInteger first = odd.add(BigInteger.valueOf(4));
    int step = PrimeSearch.leastStep(first, WINDOW, Unigen.EXPONENT).orElseThrow();
    return first.add(BigInteger.valueOf(4L * step));
  }
}
