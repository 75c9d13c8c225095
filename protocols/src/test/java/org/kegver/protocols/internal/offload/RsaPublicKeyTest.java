package org.kegver.protocols.internal.offload;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.function.BiPredicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RsaPublicKeyTest {
  @ParameterizedTest
  @ValueSource(longs = {3, 5, 7, 65_537, 0x5a5a_f00d_1234_5677L})
  void theCheckOfManyRootsAcceptsTheRootAndNoOtherNumber(long exponent) {
    BigInteger e = BigInteger.valueOf(exponent);
    BiPredicate<BigInteger, BigInteger> isRoot = new RsaPublicKey(Keys.N, e).rootCheck();
    for (BigInteger root : Keys.values(3)) {
      BigInteger value = root.modPow(e, Keys.N);

      assertThat(isRoot.test(root, value)).isTrue();
      assertThat(isRoot.test(root.add(ONE), value)).isFalse();
      assertThat(isRoot.test(root.add(Keys.N), value)).isFalse();
      assertThat(isRoot.test(root.subtract(Keys.N), value)).isFalse();
    }
  }
}
