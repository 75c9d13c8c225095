package org.kegver.sibling.setup;

import static org.kegver.sibling.base.FormatException.require;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.SetupStatement.Role;

/**
 * The witnesses that an auditor trusts, and the statements at hand. This is the one place that
 * decides whether a set of parameters is witnessed.
 *
 * @param pinned certificates that the auditor got from the witnesses themselves
 * @param statements from anywhere, and for any parameters
 */
public record Witnesses(List<Certificate> pinned, List<SetupStatement> statements) {
  public static final Witnesses NONE = new Witnesses(List.of(), List.of());

  public Witnesses {
    pinned = List.copyOf(pinned);
    statements = List.copyOf(statements);
  }

  /** Reads the certificates of a file, each of which must be one that a party can have. */
  public static List<Certificate> readPins(byte[] file) throws FormatException {
    List<Certificate> certificates = Certificate.readAll(file);
    for (Certificate certificate : certificates) {
      FormatException.within(
          "this is not a witness's certificate: ", () -> SetupStatement.partyKey(certificate));
    }
    return certificates;
  }

  /** Whether the auditor has pinned a witness. If not, nothing is checked or claimed. */
  public boolean arePinned() {
    return !pinned.isEmpty();
  }

  public Witnesses with(List<SetupStatement> more) {
    return new Witnesses(pinned, Stream.concat(statements.stream(), more.stream()).toList());
  }

  /**
   * Returns what a pinned witness has signed about these parameters. The CA's statement is not
   * needed, since its word is what the auditor does without, but it must not disagree.
   *
   * @param hasTrapdoor whether the auditor was given a trapdoor that fits the parameters
   * @throws FormatException with the reason why the parameters are not witnessed
   */
  public Testimony testimony(String parameters, boolean hasTrapdoor) throws FormatException {
    require(!statements.isEmpty(), "no setup statement was found");
    List<SetupStatement> about =
        statements.stream().filter(one -> one.parameters().equals(parameters)).toList();
    require(!about.isEmpty(), "each setup statement that was found is for other parameters");
    SetupStatement first = about.get(0);
    require(
        about.stream().allMatch(first::namesSamePartiesAs),
        "their statements disagree on who the CA and the witness are");
    Optional<Certificate> witness = Certificate.holding(first.witness().key(), pinned);
    require(
        witness.isPresent(),
        Certificate.holding(first.ca().key(), pinned).isPresent()
            ? "the certificate that was given took part as the CA, and not as the witness"
            : "their statement names another witness than any whose certificate was given");
    // If the witness signed twice, the higher count is the one that is safe to show.
    SetupStatement signed =
        about.stream()
            .filter(one -> one.signer() == Role.WITNESS)
            .max(Comparator.comparingInt(SetupStatement::runs))
            .orElseThrow(
                () -> new FormatException("only the CA's statement was found, not the witness's"));
    require(!hasTrapdoor, "their trapdoor was given, so the witness's statement is false");
    Certificate pin = witness.orElseThrow();
    return new Testimony(
        pin.subject().text(), pin.encoded().sha256().hex(), signed.runs(), signed.signedAt());
  }
}
