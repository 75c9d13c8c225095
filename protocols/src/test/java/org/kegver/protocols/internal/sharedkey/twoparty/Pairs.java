package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.kegver.Parameters;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.proof.FujisakiOkamoto;

/** Two parties' parameters, in small groups. */
public final class Pairs {
  private static final List<Parameters> PARAMETERS =
      List.of(TestCa.parameters(), Parameters.read(Vectors.file("params-2048.pem")));

  private Pairs() {}

  public static Parameters parameters(int party) {
    return PARAMETERS.get(party % 2);
  }

  /** As {@link CommitmentGroups#show} gives them, but without the time for its checks. */
  static CommitmentGroups groups(int party) {
    return new CommitmentGroups(
        group(party), group(1 - party), List.of(Bytes.utf8("a"), Bytes.utf8("b")));
  }

  private static FujisakiOkamoto group(int party) {
    try {
      Bytes der = UserFile.read(parameters(party).pem().getBytes(UTF_8)).one(FileKind.PARAMETERS);
      return ParametersFields.decode(der).body().group();
    } catch (FormatException e) {
      throw new AssertionError(e);
    }
  }
}
