package org.kegver.cli.internal.ledger;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.OwnerOnly;

/** Saves a long download for its owner alone, under its name only once it is complete. */
final class DraftFile {
  /** Fills the draft, and returns the number of rows in it. */
  interface Filling {
    long fill(Path draft) throws IOException;
  }

  private DraftFile() {}

  static long save(Path target, Filling filling) throws IOException {
    Path draft = target.resolveSibling(".kegver-" + UUID.randomUUID() + ".tmp");
    OwnerOnly.createFile(draft);
    draft.toFile().deleteOnExit();
    try {
      long rows = filling.fill(draft);
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        channel.force(true);
      }
      DurableFiles.publish(draft, target);
      return rows;
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
