package org.kegver.protocols.internal.sharedkey.twoparty;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.run.Runs;

@Tag("slow")
class MaliciousKeygenTest {
  /** Where e divides φ, the search and the transfers must go on after a proof. */
  @Test
  void aSecondCandidateCanBeProvenInOneRun() {
    var both =
        Runs.results(
                2,
                run -> {
                  MaliciousKeygen keygen =
                      new MaliciousKeygen(
                          run,
                          512,
                          Pairs.parameters(run.self()),
                          Seeded.random("proofs " + run.self()),
                          status -> {});
                  return List.of(keygen.share(), keygen.share());
                })
            .get(0);

    // Each share has passed its trial signatures.
    assertThat(both.get(1).candidates()).isGreaterThan(both.get(0).candidates());
    assertThat(both.get(1).result().key().n().gcd(both.get(0).result().key().n())).isOne();
  }
}
