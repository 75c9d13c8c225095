package org.kegver.web.internal.params;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.setup.SetupStatement;

/** What a joint setup leaves with the CA, after every check that needs no clock and no ledger. */
record JointSet(
    Parameters parameters, String ticketKeyPem, SetupStatement ofCa, SetupStatement ofWitness) {

  /** Reads files in any order, each of which may hold several of the four parts. */
  static JointSet read(List<UserFile> files) throws FormatException {
    byte[] published = one(files, FileKind.PARAMETERS, "params.pem").toArray();
    Bytes key = one(files, FileKind.PRIVATE_KEY, "ticket-key.pem");
    List<SetupStatement> statements = new ArrayList<>();
    for (Bytes der : all(files, FileKind.SETUP_STATEMENT)) {
      statements.add(SetupStatement.decode(der));
    }
    SetupStatement ofCa = one(statements, SetupStatement.Role.CA, SetupStatement.CA_FILE);
    SetupStatement ofWitness =
        one(statements, SetupStatement.Role.WITNESS, SetupStatement.WITNESS_FILE);
    try {
      Parameters parameters = Parameters.read(published);
      SetupStatement.requirePair(parameters.fingerprint(), ofCa, ofWitness);
      Ticket.Issuer.of(parameters, key.toArray());
      // Every client would refuse a set whose setup proof is false.
      Prover.of(parameters);
      return new JointSet(parameters, FileKind.PRIVATE_KEY.pem(key), ofCa, ofWitness);
    } catch (InputException e) {
      throw new FormatException(e.getMessage());
    }
  }

  LedgerRow.ParameterSet row(String actor) {
    return new LedgerRow.ParameterSet(
        actor,
        parameters.fingerprint(),
        false,
        parameters.pem(),
        Optional.of(statements()),
        Optional.empty());
  }

  List<Bytes> statements() {
    return List.of(ofCa.encoded(), ofWitness.encoded());
  }

  /** Leaves out the ticket key. */
  @Override
  public String toString() {
    return "JointSet[" + parameters.fingerprint() + "]";
  }

  private static List<Bytes> all(List<UserFile> files, FileKind kind) throws FormatException {
    List<Bytes> found = new ArrayList<>();
    for (UserFile file : files) {
      if (file.kinds().contains(kind)) {
        found.addAll(file.all(kind));
      }
    }
    return found.stream().distinct().toList();
  }

  private static Bytes one(List<UserFile> files, FileKind kind, String name)
      throws FormatException {
    return only(all(files, kind), name);
  }

  private static SetupStatement one(
      List<SetupStatement> statements, SetupStatement.Role signer, String name)
      throws FormatException {
    return only(statements.stream().filter(found -> found.signer() == signer).toList(), name);
  }

  private static <T> T only(List<T> found, String name) throws FormatException {
    require(!found.isEmpty(), name + " is missing");
    require(found.size() == 1, found.size() + " of the files could be " + name + "; give only one");
    return found.get(0);
  }
}
