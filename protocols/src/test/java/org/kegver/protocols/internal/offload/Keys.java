package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/** One seeded RSA key, made by the JDK, for all tests of the crypto server. */
public final class Keys {
  public static final KeyPair PAIR = generate();
  public static final RSAPrivateCrtKey JDK = (RSAPrivateCrtKey) PAIR.getPrivate();
  public static final BigInteger N = JDK.getModulus();
  public static final BigInteger D = JDK.getPrivateExponent();
  public static final RsaPublicKey PUBLIC = new RsaPublicKey(N, JDK.getPublicExponent());
  public static final CrtKey KEY = CrtKey.of(JDK);

  private Keys() {}

  /** Seeded values below N. */
  public static List<BigInteger> values(int count) {
    Random random = new Random(count);
    return Stream.generate(() -> new BigInteger(2040, random)).limit(count).toList();
  }

  public static List<BigInteger> powers(List<BigInteger> values, BigInteger exponent) {
    return values.stream().map(value -> value.modPow(exponent, N)).toList();
  }

  public static PartyIdentity identity(String name) {
    return PartyIdentity.generate(name, Optional.empty(), Clock.systemUTC(), new SecureRandom());
  }

  private static KeyPair generate() {
    try {
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(8);
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048, random);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
