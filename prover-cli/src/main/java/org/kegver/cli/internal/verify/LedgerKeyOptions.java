package org.kegver.cli.internal.verify;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.base.Bytes;
import picocli.CommandLine.Option;

/** The keys that may have signed a ledger's checkpoints. */
public final class LedgerKeyOptions {
  @Option(
      names = "--ledger-key",
      paramLabel = "FILE",
      description =
          "The service's ledger.pem, which must have signed the checkpoints. Repeat it for old and new ones.")
  List<Path> files = new ArrayList<>();

  public List<Bytes> keys(Shell shell) {
    return files.stream().flatMap(file -> shell.read(file, Checkpoint::readKeys).stream()).toList();
  }
}
