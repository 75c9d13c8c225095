package org.kegver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest {
  @ParameterizedTest
  @MethodSource("org.kegver.Vectors#cases")
  void getsItsVerdict(Vectors.Case vector) {
    Report report =
        Verifier.of(Parameters.read(Vectors.file(vector.parameters())))
            .withPolicy(Policy.DEFAULT.withRequireTicket(vector.requireTicket()))
            .at(Vectors.TIME)
            .verify(Vectors.file(vector.request()));

    assertThat(report.verdict().code()).as(report.reason()).isEqualTo(vector.verdict());
    assertThat(report.checks())
        .filteredOn(check -> check.outcome() == Report.Outcome.FAILED)
        .hasSize(report.isOk() ? 0 : 1);
    assertThat(report.receipt().isPresent()).isEqualTo(report.isOk());
    assertThat(report.proved().isEmpty()).isEqualTo(!report.isOk());
  }

  @Test
  void proverRefusesParametersThatDoNotHide() {
    Parameters parameters = Parameters.read(Vectors.file("params-not-hiding.pem"));

    assertThatThrownBy(() -> Prover.of(parameters))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("setup proof is false");
  }

  @Test
  void proverRefusesExpiredParameters() {
    Prover prover =
        Prover.of(Parameters.read(Vectors.file("params-expired.pem"))).withClock(Vectors.CLOCK);

    assertThatThrownBy(prover::proveOffline).hasMessageContaining("expired");
    assertThatThrownBy(prover::commit).hasMessageContaining("expired");
  }
}
