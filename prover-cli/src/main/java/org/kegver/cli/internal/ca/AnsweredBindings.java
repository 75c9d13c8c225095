package org.kegver.cli.internal.ca;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import org.kegver.Ticket;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.OwnerOnly;

/** Records each answered binding as an empty file. Exclusive creation settles any race. */
record AnsweredBindings(Path folder) implements Ticket.Bindings {
  @Override
  public boolean add(String binding) throws IOException {
    DurableFiles.createPrivateFolder(folder);
    try {
      OwnerOnly.createFile(folder.resolve(binding));
    } catch (FileAlreadyExistsException seen) {
      return false;
    }
    DurableFiles.syncFolder(folder);
    return true;
  }
}
