package org.kegver.protocols.internal.sharedkey.setup;

import static org.kegver.protocols.internal.transport.tls.PartyFolder.write;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.DurableFiles.Access;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.protocol.NewTicketKey;
import org.kegver.sibling.setup.SetupStatement;

/**
 * The folder for a ceremony's results. The parameters get their name last, so that {@code
 * params.pem} never exists without both statements and, at the CA, its ticket key.
 */
public record SetupOutput(Path folder) {
  private static final String UNCONFIRMED = ".unconfirmed";

  public Path parametersFile() {
    return folder.resolve("params.pem");
  }

  public Path ticketKeyFile() {
    return folder.resolve("ticket-key.pem");
  }

  public Path statementFile(SetupStatement.Role signer) {
    return folder.resolve(
        signer == SetupStatement.Role.CA ? SetupStatement.CA_FILE : SetupStatement.WITNESS_FILE);
  }

  /** Makes the folder if need be, and fails unless it can take the results. */
  public void requireRoom() {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new InputException(folder + " is a file; --out must be a folder");
    }
    try {
      DurableFiles.createPrivateFolder(folder);
    } catch (IOException e) {
      throw new InputException(folder + ": cannot be made a folder: " + FileErrors.cause(e));
    }
    for (Path file :
        List.of(
            parametersFile(),
            unconfirmed(),
            ticketKeyFile(),
            statementFile(SetupStatement.Role.CA),
            statementFile(SetupStatement.Role.WITNESS))) {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new InputException(
            file + ": it exists already, and is never overwritten; give --out a new folder");
      }
    }
    write(parametersFile(), () -> DurableFiles.probe(parametersFile(), Access.OWNER));
  }

  void store(NewTicketKey key) {
    create(ticketKeyFile(), key.secretPem(), Access.OWNER);
  }

  void store(SetupStatement statement) {
    create(statementFile(statement.signer()), statement.pem(), Access.DEFAULT);
  }

  void storeUnconfirmed(Parameters parameters) {
    create(unconfirmed(), parameters.pem(), Access.DEFAULT);
  }

  void confirm() {
    write(parametersFile(), () -> DurableFiles.publish(unconfirmed(), parametersFile()));
  }

  void discardUnconfirmed() {
    write(unconfirmed(), () -> Files.deleteIfExists(unconfirmed()));
  }

  /** What the CA's operator does if the witness's statement was not stored. */
  String adviceInDoubt(String witness) {
    return "if %s has params.pem, copy its %s into %s and remove %s from the name of your own %s; if not, run again with a new --out"
        .formatted(witness, SetupStatement.WITNESS_FILE, folder, UNCONFIRMED, unconfirmed());
  }

  private Path unconfirmed() {
    return folder.resolve(parametersFile().getFileName() + UNCONFIRMED);
  }

  private static void create(Path file, String pem, Access access) {
    write(file, () -> DurableFiles.create(file, pem.getBytes(StandardCharsets.US_ASCII), access));
  }
}
