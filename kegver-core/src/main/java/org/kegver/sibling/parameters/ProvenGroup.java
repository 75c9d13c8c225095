package org.kegver.sibling.parameters;

import org.kegver.Parameters;
import org.kegver.internal.codec.ParametersCodec;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.ProofException;

/**
 * The commitment group of some parameters, with their DER, for a proof that is not a transcript.
 */
public record ProvenGroup(FujisakiOkamoto group, Bytes der) {
  /** The group of parameters that the caller has made, or whose setup proof it has checked. */
  public static ProvenGroup of(Parameters own) {
    return FormatException.asInput(
        () -> {
          Bytes der = UserFile.read(Bytes.utf8(own.pem()).toArray()).one(FileKind.PARAMETERS);
          return new ProvenGroup(ParametersCodec.decode(der).body().group(), der);
        });
  }

  /** Reads another party's parameters, and checks their group and their setup proof. */
  public static ProvenGroup verify(Bytes der) throws FormatException, ProofException {
    ParametersCodec.Value value = ParametersCodec.decode(der);
    value.body().group().check();
    value.verifySetupProof();
    return new ProvenGroup(value.body().group(), der);
  }
}
