package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.bouncycastle.math.ec.ECPoint;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kegver.internal.proof.Curve;

class SplitMultiplierTest {
  @ParameterizedTest
  @EnumSource(Curve.class)
  void givesTheOrdinaryMultiple(Curve curve) {
    ECPoint generator = curve.domain().getG();
    for (BigInteger scalar :
        List.of(ZERO, ONE, curve.order().subtract(ONE), new BigInteger(255, new Random(1)))) {
      assertThat(new SplitMultiplier().multiply(generator, scalar))
          .isEqualTo(generator.multiply(scalar));
    }
  }
}
