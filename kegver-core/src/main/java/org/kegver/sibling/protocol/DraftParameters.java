package org.kegver.sibling.protocol;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import org.kegver.Parameters;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.internal.proof.SetupProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.ProofException;

/** Parameters that lack their group and their setup proof, which two parties make together. */
public record DraftParameters(
    String name, Instant notBefore, Instant notAfter, int windowFactor, Bytes ticketKey) {
  /** How many rounds the setup proof has. */
  public static final int ROUNDS = SetupProof.ROUNDS;

  /** The setup proof's challenge, for the commitments T of its rounds. */
  public Bytes challenge(FujisakiOkamoto group, List<BigInteger> commitments) {
    return SetupProof.challenge(body(group).encoded(), commitments);
  }

  /** For each round, the bit of each generator. */
  public static List<List<BigInteger>> bits(Bytes challenge) {
    return SetupProof.bits(challenge);
  }

  /** The whole parameters, once they have passed all the checks of a prover. */
  public Parameters complete(FujisakiOkamoto group, Bytes challenge, List<BigInteger> responses)
      throws ProofException {
    ParametersFields whole =
        new ParametersFields(body(group), new SetupProof(challenge, responses));
    group.check();
    whole.verifySetupProof();
    return Parameters.read(whole.encoded().toArray());
  }

  private ParametersFields.Body body(FujisakiOkamoto group) {
    return new ParametersFields.Body(name, notBefore, notAfter, windowFactor, group, ticketKey);
  }
}
