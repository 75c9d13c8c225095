package org.kegver.sibling.proof;

import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.Bytes;

/** The expected values come from Python's hashlib.shake_256. */
class FramedHashTest {
  private final FramedHash hash =
      FramedHash.label("test")
          .add(Bytes.fromHex("0102"))
          .add("abc")
          .add(Bytes.EMPTY)
          .addAll(List.of(ZERO, BigInteger.valueOf(128), BigInteger.valueOf(-129)));

  @Test
  void everyItemHasItsLengthInFront() {
    assertThat(hash.frame().hex())
        .isEqualTo(
            "0000000e4b45475645522d76312f74657374"
                + "000000020102"
                + "00000003616263"
                + "00000000"
                + "0000000100"
                + "000000020080"
                + "00000002ff7f");
  }

  @Test
  void hashIsShake256OfTheFrame() {
    assertThat(hash.hash(32).hex())
        .isEqualTo("392856ad1eeaa229780be7249fe203bbbd001bbb642cef762bf512bf2542a39d");
  }

  @ParameterizedTest
  @CsvSource({"1000, 400, 688, 117", "255, 200, 135, 67", "256, 0, 120, 253"})
  void drawCutsPiecesByTheBitsOfTheBound(
      BigInteger bound, BigInteger a, BigInteger b, BigInteger c) {
    assertThat(hash.draw(3, bound)).containsExactly(a, b, c);
  }
}
