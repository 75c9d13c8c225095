package org.kegver.protocols.internal.offload;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.protocols.internal.offload.Keys.D;
import static org.kegver.protocols.internal.offload.Keys.KEY;
import static org.kegver.protocols.internal.offload.Keys.N;
import static org.kegver.protocols.internal.offload.Keys.PUBLIC;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

class OffloadMethodTest {
  private static final BigInteger ELEVEN = TEN.add(ONE);
  private static final List<Call> CALLS =
      List.of(
          new Call.Powers(List.of(TWO), ZERO, ELEVEN),
          new Call.Powers(Keys.values(2), D, N),
          new Call.SentKey(KEY, Keys.values(1)),
          new Call.SentKey(KEY, Keys.values(2)),
          new Call.MultiPowers(List.of(new Power(TWO, D, N), new Power(TWO, TEN, ELEVEN))),
          new Call.HeldKey(PUBLIC, Keys.values(1)));

  @Test
  void eachMethodReadsWhatWasWritten() throws Exception {
    assertThat(CALLS.stream().map(OffloadMethod::of)).containsExactly(OffloadMethod.values());
    for (Call call : CALLS) {
      assertThat(OffloadMethod.of(call).readCall(OffloadMethod.writeCall(call))).isEqualTo(call);
    }
    assertThat(OffloadMethod.writeCall(new Call.Powers(List.of(TWO, TEN), TEN, ELEVEN)).hex())
        .isEqualTo("00000002" + "00000008000000000000000b" + "00000008000000000000000a" + "020a");
  }

  @Test
  void aDamagedRequestIsReadOrRefusedAndNothingElse() {
    Random random = new Random(8);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      Call call = CALLS.get(i % CALLS.size());
      byte[] bytes = OffloadMethod.writeCall(call).toArray();
      bytes[random.nextInt(i % 5 == 0 ? bytes.length : 20)] = (byte) random.nextInt();
      Bytes request =
          Bytes.of(bytes).slice(0, i % 7 == 0 ? random.nextInt(bytes.length) : bytes.length);
      try {
        assertThat(OffloadMethod.of(call).readCall(request).size())
            .isBetween(1, CallLimits.MAX_LENGTH);
      } catch (FormatException e) {
        assertThat(e.getMessage()).doesNotContainPattern("\\d{6}");
        refused++;
      }
    }
    assertThat(refused).isBetween(500, 2900);
  }

  @Test
  void aLengthShowsNothingOfAValue() {
    Call call = new Call.HeldKey(PUBLIC, List.of(ONE));
    assertThat(OffloadMethod.writeResults(call, List.of(ONE)).length()).isEqualTo(256);
    assertThat(OffloadMethod.writeCall(call).length())
        .isEqualTo(OffloadMethod.writeCall(CALLS.get(5)).length());
  }

  @Test
  void theLargestCallFitsAMessageAndNoLargerCanBeMade() {
    BigInteger most = ONE.shiftLeft(CallLimits.MAX_BITS).subtract(ONE);
    Power largest = new Power(TWO, most.shiftRight(CallLimits.MAX_BITS - 4096), most);
    assertThat(
            OffloadMethod.writeCall(new Call.MultiPowers(Collections.nCopies(256, largest)))
                .length())
        .isLessThan(4 << 20);
    assertThatThrownBy(() -> new Call.MultiPowers(Collections.nCopies(257, largest)))
        .hasMessageContaining("1 to 256");
    assertThatThrownBy(() -> new Power(TWO, ONE.shiftLeft(4096), most))
        .hasMessageContaining("work");
    assertThatThrownBy(() -> new Power(TWO, TWO, most.add(TWO))).hasMessageContaining("32768");
    assertThatThrownBy(() -> new Power(TWO, most.add(ONE), ELEVEN)).hasMessageContaining("32768");
    assertThatThrownBy(() -> new Power(TWO, TWO, TEN)).hasMessageContaining("odd");
    assertThatThrownBy(() -> new Power(TWO, TWO.negate(), ELEVEN)).hasMessageContaining("negative");
    assertThatThrownBy(() -> new Power(ELEVEN, TWO, ELEVEN)).hasMessageContaining("below");
  }

  @Test
  void theBlindedCrtIsRightAlsoForValuesThatAreNoUnits() {
    for (BigInteger x : List.of(ZERO, ONE, KEY.p(), KEY.q().multiply(TEN), N.subtract(ONE))) {
      assertThat(KEY.root(x)).isEqualTo(x.modPow(D, N));
    }
  }
}
