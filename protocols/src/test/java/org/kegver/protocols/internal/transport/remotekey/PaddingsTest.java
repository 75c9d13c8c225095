package org.kegver.protocols.internal.transport.remotekey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.Seeded;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/** The paddings on a local key, against the JDK's own. Odd sizes move PSS's and OAEP's top byte. */
class PaddingsTest {
  private static final Bytes MESSAGE = Bytes.utf8("message");

  private record Local(RSAPrivateCrtKey key) implements PrivateOperation {
    @Override
    public BigInteger modulus() {
      return key.getModulus();
    }

    @Override
    public BigInteger publicExponent() {
      return key.getPublicExponent();
    }

    @Override
    public BigInteger root(BigInteger value) {
      return value.modPow(key.getPrivateExponent(), modulus());
    }
  }

  private final SecureRandom random = Seeded.random("paddings");
  private KeyPair pair;
  private Local key;

  @ParameterizedTest
  @ValueSource(ints = {1024, 1025, 1031})
  void theJdkVerifiesUpToTheLongestSalt(int bits) throws GeneralSecurityException {
    use(bits);
    int longest = (bits + 6) / 8 - 34;
    for (int salt : List.of(0, 32, longest)) {
      Signature verifier = Signature.getInstance("RSASSA-PSS");
      verifier.setParameter(
          new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA1, salt, 1));
      assertVerifies(
          verifier, new SignatureScheme(PaddingHash.SHA256, Optional.of(PaddingHash.SHA1), salt));
    }
    assertVerifies(
        Signature.getInstance("SHA512withRSA"), SignatureScheme.pkcs1(PaddingHash.SHA512));

    SignatureScheme tooLong =
        new SignatureScheme(PaddingHash.SHA256, Optional.of(PaddingHash.SHA1), longest + 1);
    assertThatThrownBy(() -> tooLong.sign(key, MESSAGE.sha256(), random))
        .isInstanceOf(InputException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {1024, 1025, 1031})
  void theJdksCiphertextsDecryptFromTheEmptyToTheLongest(int bits) throws GeneralSecurityException {
    use(bits);
    for (int length = 0; length <= key.length() - 66; length++) {
      Bytes message = Bytes.of(new byte[length]);
      assertThat(oaep("label").decrypt(key, encrypt(message))).contains(message);
    }
  }

  @Test
  void everyBadCiphertextIsRefusedAlike() throws GeneralSecurityException {
    use(1024);
    BigInteger n = key.modulus();
    Bytes good = encrypt(MESSAGE);
    BigInteger block = key.root(Integers.unsigned(good));
    Stream<BigInteger> values =
        Stream.of(
            block.setBit(1016).modPow(key.publicExponent(), n),
            block.flipBit(0).modPow(key.publicExponent(), n),
            BigInteger.ZERO,
            BigInteger.ONE,
            key.key().getPrimeP(),
            n);

    assertThat(values.map(value -> oaep("label").decrypt(key, Integers.toUnsigned(value, 128))))
        .containsOnly(Optional.empty());
    assertThat(oaep("other").decrypt(key, good)).isEmpty();
    assertThat(oaep("label").decrypt(key, good.slice(1, 128))).isEmpty();
    assertThat(new Oaep(PaddingHash.SHA512, PaddingHash.SHA512, Bytes.EMPTY).decrypt(key, good))
        .isEmpty();
  }

  private void use(int bits) {
    pair = Seeded.keyPair("RSA", bits, "paddings");
    key = new Local((RSAPrivateCrtKey) pair.getPrivate());
  }

  private void assertVerifies(Signature verifier, SignatureScheme scheme)
      throws GeneralSecurityException {
    verifier.initVerify(pair.getPublic());
    verifier.update(MESSAGE.toArray());
    assertThat(verifier.verify(scheme.sign(key, scheme.hash().of(MESSAGE), random).toArray()))
        .isTrue();
  }

  private static Oaep oaep(String label) {
    return new Oaep(PaddingHash.SHA256, PaddingHash.SHA384, Bytes.utf8(label));
  }

  private Bytes encrypt(Bytes message) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
    PSource label = new PSource.PSpecified(Bytes.utf8("label").toArray());
    cipher.init(
        Cipher.ENCRYPT_MODE,
        pair.getPublic(),
        new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA384, label),
        random);
    return Bytes.of(cipher.doFinal(message.toArray()));
  }
}
