package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.SecureRandom;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.RSAPrivateKeySpec;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.junit.jupiter.api.Test;
import org.kegver.InputException;
import org.kegver.Seeded;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

class UnbalancedKeyTest {
  private static final BigInteger E = BigInteger.valueOf(65537);
  private static final BigInteger SMALL_FACTOR = BigInteger.valueOf(3);
  private static final BigInteger P = BigInteger.probablePrime(1024, Seeded.random("1"));
  private static final BigInteger N =
      P.multiply(SMALL_FACTOR).multiply(new BigInteger(1021, Seeded.random("2")).setBit(0));
  private static final Bytes MESSAGE = Bytes.utf8("a session key");

  private final SecureRandom random = Seeded.random("3");
  private final UnbalancedPublicKey publicKey =
      new UnbalancedPublicKey(N, new UnbalancedSizes(1024, 1024));
  private final UnbalancedKey key = new UnbalancedKey(publicKey, P);

  @Test
  void everyLengthOfMessageComesBack() {
    assertThat(publicKey.capacity()).isEqualTo(62);
    for (int length = 0; length <= publicKey.capacity(); length++) {
      Bytes message = Bytes.of(new byte[length]);
      assertThat(key.decrypt(publicKey.encrypt(message, random), random)).contains(message);
    }
    assertThatThrownBy(() -> publicKey.encrypt(Bytes.of(new byte[63]), random))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("longer than 62 bytes");
    assertThat(publicKey.encrypt(MESSAGE, random)).isNotEqualTo(publicKey.encrypt(MESSAGE, random));
    assertThat(key).hasToString("UnbalancedKey[secret]");
  }

  @Test
  void moduloThePrimeItIsThePlatformsOaep() throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
    cipher.init(
        Cipher.DECRYPT_MODE,
        KeyFactory.getInstance("RSA")
            .generatePrivate(new RSAPrivateKeySpec(P, E.modInverse(P.subtract(ONE)))),
        new OAEPParameterSpec(
            "SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT));
    BigInteger reduced = Integers.unsigned(publicKey.encrypt(MESSAGE, random)).mod(P);
    assertThat(cipher.doFinal(Integers.toUnsigned(reduced, 128).toArray()))
        .isEqualTo(MESSAGE.toArray());
  }

  /** Anyone can make this forgery, and the paper's decryption would answer it with the message. */
  @Test
  void aCiphertextThatIsChangedOnlyModuloASmallFactorIsRefused() {
    BigInteger value = Integers.unsigned(publicKey.encrypt(MESSAGE, random));
    BigInteger forged = value.add(N.divide(SMALL_FACTOR)).mod(N);
    assertThat(forged.mod(P)).isEqualTo(value.mod(P));
    assertThat(decrypt(forged)).isEmpty();
  }

  @Test
  void blocksOnEitherSideOfThePrimeAreRefusedAlike() {
    BigInteger good = UnbalancedPublicKey.OAEP.pad(MESSAGE, 128, random);
    assertThat(decrypt(good.modPow(E, N))).contains(MESSAGE);
    for (BigInteger block :
        List.of(ZERO, ONE, P.subtract(ONE), P, P.add(ONE), P.add(good), good.flipBit(1016))) {
      assertThat(decrypt(block.modPow(E, N))).isEmpty();
    }
  }

  @Test
  void aCiphertextHasOneEncoding() {
    Bytes good = publicKey.encrypt(MESSAGE, random);
    assertThat(decrypt(Integers.unsigned(good).add(N))).isEmpty();
    assertThat(key.decrypt(Bytes.concat(List.of(Bytes.fromHex("00"), good)), random)).isEmpty();
    assertThat(key.decrypt(Bytes.EMPTY, random)).isEmpty();
  }

  private Optional<Bytes> decrypt(BigInteger value) {
    return key.decrypt(Integers.toUnsigned(value, publicKey.ciphertextLength()), random);
  }
}
