package org.kegver.cli.internal.inspect;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.Testimony;
import org.kegver.sibling.setup.Witnesses;

/** Explains a setup statement, and whether a set of parameters is witnessed. */
final class SetupExplainer {
  private final Witnesses witnesses;
  private final List<Parameters> given;

  /** Takes the parameters of --params, with any trapdoors. */
  SetupExplainer(Witnesses witnesses, List<Parameters> given) {
    this.witnesses = witnesses;
    this.given = given;
  }

  Explanation statement(Bytes der) throws FormatException {
    SetupStatement statement = SetupStatement.decode(der);
    String set = statement.parameters();
    Explanation explanation =
        new Explanation(
                FileKind.SETUP_STATEMENT,
                der,
                "This is a setup statement: its signer claims to have made a set of parameters"
                    + " together with another party, so that nobody has their trapdoor. It is public.")
            .fact("Parameters", "parameters", set)
            .fact("Claimed CA", "claimedCa", statement.ca().subject().text())
            .fact("Claimed witness", "claimedWitness", statement.witness().subject().text())
            .fact("Signed as", "signer", Text.code(statement.signer()))
            .fact("Signed at", "signedAt", statement.signedAt())
            .fact("Runs claimed", "runs", statement.runs());
    // A statement from standard input is not yet among those that were found.
    Optional<Testimony> testimony =
        new SetupExplainer(witnesses.with(List.of(statement)), given).judge(explanation, set);
    List<String> open = new ArrayList<>();
    if (testimony.isPresent()) {
      open.addAll(Testimony.ASSUMPTIONS);
    } else {
      open.add(
          "Anything about the trapdoor. The signature fits a certificate inside the statement, but a"
              + " CA can play both parts under any names. Get the witness's certificate from the"
              + " witness itself, and give it as --witness.");
    }
    if (!isGiven(set)) {
      explanation.line("Warning", "It is NOT for the parameters that were given.");
      explanation.status(Exit.REJECTED);
    }
    return explanation.notProved(open.toArray(String[]::new));
  }

  /** Adds what a pinned witness says of the set. A set that is not witnessed gives status 1. */
  Optional<Testimony> judge(Explanation explanation, String set) {
    if (!witnesses.arePinned()) {
      return Optional.empty();
    }
    try {
      FormatException.require(isGiven(set), "this file is for other parameters than --params");
      boolean hasTrapdoor =
          given.stream().anyMatch(one -> one.fingerprint().equals(set) && one.hasTrapdoor());
      Testimony testimony = witnesses.testimony(set, hasTrapdoor);
      explanation
          .fields(new Json().put("witness", testimony.json()))
          .fact("Witness", "witnessFinding", testimony.summary());
      return Optional.of(testimony);
    } catch (FormatException e) {
      explanation
          .unknown("witness")
          .fact(
              "Witness",
              "witnessFinding",
              "The parameters are NOT WITNESSED: " + e.getMessage() + ".")
          .status(Exit.REJECTED);
      return Optional.empty();
    }
  }

  private boolean isGiven(String set) {
    return given.isEmpty() || given.stream().anyMatch(one -> one.fingerprint().equals(set));
  }
}
