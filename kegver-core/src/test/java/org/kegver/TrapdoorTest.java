package org.kegver;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.integer;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Bytes;

class TrapdoorTest {
  private static final Bytes TRAPDOOR = Edits.der(TestCa.sample("trapdoor.pem"));

  @ParameterizedTest
  @EnumSource
  void honestRequestsVerify(KeyType type) {
    Parameters parameters = TestCa.parameters().withTrapdoor(TRAPDOOR.toArray());

    assertVerdict(
        Verifier.of(parameters).at(Vectors.TIME).verify(TestCa.offline(type).request()),
        Verdict.OK);
  }

  @Test
  void parametersShowNothingOfIt() {
    Parameters parameters = TestCa.parameters().withTrapdoor(TRAPDOOR.toArray());

    assertThat(parameters)
        .isEqualTo(TestCa.parameters())
        .hasToString(TestCa.parameters().toString());
    assertThat(parameters.pem()).isEqualTo(TestCa.paramsPem());
  }

  @Test
  void thatOfOtherParametersIsRefused() {
    assertRefused(() -> Vectors.parameters().withTrapdoor(TRAPDOOR.toArray()), "other parameters");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3", "4.0", "4.11"})
  void aChangedPrimeOrLogarithmIsRefused(String path) {
    Bytes changed = Edits.change(TRAPDOOR, path, Edits::flipLastBit);

    assertRefused(() -> TestCa.parameters().withTrapdoor(changed.toArray()), "damaged");
  }

  @Test
  void theTrivialFactorsAreRefused() {
    Bytes trivial =
        Edits.replace(
            Edits.replace(TRAPDOOR, "2", integer(ONE)),
            "3",
            integer(TestCa.parameters().group().modulus()));

    assertRefused(() -> TestCa.parameters().withTrapdoor(trivial.toArray()), "damaged");
  }
}
