package org.kegver.protocols.internal.sharedkey.twoparty;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.Dealt;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.run.Runs;

/** The steps of the sizes whose whole search is too long even for a trial. */
class LargeModuliTrial {
  /** The network in memory refuses a message above the channel's limit. */
  @ParameterizedTest
  @ValueSource(ints = {3072, 4096})
  void aBatchOfCandidatesFitsTheMessages(int bits) {
    Consumer<String> stopAfterOneBatch =
        status -> {
          if (!status.startsWith("Tried 0 ")) {
            throw new CancellationException();
          }
        };

    var endings =
        Runs.endings(
            2,
            (party, honest) -> honest,
            run ->
                CrtSearch.begin(
                        new Products(run, Gilboa.begin(run, true)),
                        new PrimeLayout(bits, 2),
                        true,
                        stopAfterOneBatch)
                    .next());

    assertThat(endings).allMatch(ending -> ending.failure() instanceof CancellationException);
  }

  /** The committed values are longer than the modulus of the commitments. */
  @ParameterizedTest
  @ValueSource(ints = {3072, 4096})
  void theProductAndTheSumAreProvenInSmallerGroups(int bits) {
    PrimeLayout layout = new PrimeLayout(bits, 2);
    BigInteger p = Dealt.prime(layout, 1);
    BigInteger q = Dealt.prime(layout, 2);

    assertThat(
            Runs.results(
                2,
                run -> {
                  Candidate own = Dealt.candidate(run, layout, p, q, p.multiply(q));
                  ProductProof proof =
                      new ProductProof(
                          run,
                          layout,
                          Pairs.groups(run.self()),
                          Gilboa.begin(run, true),
                          Seeded.random("hedge"));
                  var sums =
                      new SumProof(run, layout, proof.run(own, false).commitments()).run(own.s());
                  new BiprimalityProof(run, layout, sums).run(own);
                  return sums;
                }))
        .hasSize(2);
  }
}
