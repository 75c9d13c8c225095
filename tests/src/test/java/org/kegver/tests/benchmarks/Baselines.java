package org.kegver.tests.benchmarks;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What the other figures are ratios to. */
@State(Scope.Thread)
public class Baselines {
  private static final int BITS = 3072;

  @Param("rsa-2048")
  public String type;

  private final Random random = new Random(1);
  private final BigInteger modulus = new BigInteger(BITS, random).setBit(BITS - 1).setBit(0);
  private final BigInteger exponent = new BigInteger(BITS, random).setBit(BITS - 1);
  private final BigInteger base = new BigInteger(BITS - 1, random);
  private KeyPairGenerator generator;

  @Setup
  public void setUp() throws GeneralSecurityException {
    generator = KeyPairGenerator.getInstance(type.startsWith("rsa") ? "RSA" : "EC");
    generator.initialize(Integer.parseInt(type.replaceAll("\\D", "")));
  }

  /** The unit E. */
  @Benchmark
  public BigInteger modPow() {
    return base.modPow(exponent, modulus);
  }

  @Benchmark
  public KeyPair jdkKey() {
    return generator.generateKeyPair();
  }
}
