package org.kegver.protocols.internal.sharedkey.twoparty;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.kegver.Edits;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.DerWriter;

/** Bravo shows parameters that fail one check. */
class CommitmentGroupsTest {
  private static final Bytes OWN = Edits.der(Pairs.parameters(0).pem());
  private static final Bytes OTHER = Edits.der(Pairs.parameters(1).pem());

  /** 1 is a power of h, so a setup proof for it could be true. */
  @Test
  void aGeneratorOutOfRange() {
    assertThat(shown(Edits.replace(OTHER, "0.7.0", DerWriter.integer(1))))
        .isInstanceOf(Deviation.class)
        .hasMessageEndingWith("a generator is out of range");
  }

  @Test
  void aFalseSetupProof() {
    assertThat(shown(Edits.replace(OTHER, "1.1.0", DerWriter.integer(-1))))
        .isInstanceOf(Deviation.class)
        .hasMessageEndingWith("a response is out of range");
  }

  @Test
  void alphasOwnParameters() {
    assertThat(shown(OWN)).hasMessageStartingWith("bravo has the same parameters");
  }

  @Test
  void bothPartiesListSoundParametersInOneOrder() {
    assertThat(
            Runs.results(
                2, run -> CommitmentGroups.show(run, Pairs.parameters(run.self())).fingerprints()))
        .containsOnly(List.of(OWN.sha256(), OTHER.sha256()));
  }

  private static RuntimeException shown(Bytes parameters) {
    Function<Run, Object> step =
        run ->
            run.self() == 0
                ? CommitmentGroups.show(run, Pairs.parameters(0)).fingerprints()
                : run.swap(
                    "parameters", new MessageWriter().bytes(parameters), MessageReader::rest);
    return Runs.endings(2, (party, honest) -> honest, step).get(0).failure();
  }
}
