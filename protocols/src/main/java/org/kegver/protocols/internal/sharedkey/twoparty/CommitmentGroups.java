package org.kegver.protocols.internal.sharedkey.twoparty;

import java.util.List;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.ProofException;
import org.kegver.sibling.protocol.ProtocolFields;

/**
 * The commitment groups of both parties. A commitment binds only one who lacks the trapdoor, so
 * each party commits in the other's group, and verifies in its own.
 *
 * @param fingerprints of the parameters, by party
 */
record CommitmentGroups(FujisakiOkamoto own, FujisakiOkamoto other, List<Bytes> fingerprints) {
  private static final int MAX_BYTES = 1 << 17;

  /**
   * Exchanges parameters, and checks the peer's setup proof, which shows that commitments under its
   * parameters hide their values from it.
   */
  static CommitmentGroups show(Run run, Parameters ours) {
    Bytes own = ProtocolFields.der(ours);
    FujisakiOkamoto ownGroup = ProtocolFields.group(ours);
    Bytes theirs =
        run.swap("parameters", new MessageWriter().bytes(own), in -> in.bytes(MAX_BYTES));
    FujisakiOkamoto otherGroup = checked(theirs);
    if (otherGroup.modulus().equals(ownGroup.modulus())) {
      throw new PeerException(
          run.names().get(1 - run.self())
              + " has the same parameters as this server; each must make its own, so delete a copied own-params.pem");
    }
    List<Bytes> byParty = run.self() == 0 ? List.of(own, theirs) : List.of(theirs, own);
    return new CommitmentGroups(ownGroup, otherGroup, byParty.stream().map(Bytes::sha256).toList());
  }

  private static FujisakiOkamoto checked(Bytes der) {
    try {
      return ProtocolFields.provenGroup(der);
    } catch (FormatException | ProofException e) {
      throw new Deviation(
          "its parameters could reveal what is committed under them: " + e.getMessage());
    }
  }
}
