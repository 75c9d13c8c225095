package org.kegver.cli.internal;

import java.io.IOException;
import java.time.Instant;
import org.kegver.Policy;
import org.kegver.cli.internal.demo.SharedKeygenWarmUp;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;

/** What `kegver warm-up` runs, so that the classes of the everyday commands are loaded. */
public final class WarmUp {
  private WarmUp() {}

  public static void main(String[] arguments) throws ClassNotFoundException, FormatException {
    // Every command starts in this class, so it must be archived, though nothing below loads it.
    Class.forName(KegverMain.class.getName());
    // This loads Jackson's mapping of records, which every check of a ledger or an archive needs.
    LedgerRow row = LedgerRow.PolicyVersion.ofPlugin(Policy.DEFAULT);
    LedgerEntry.of(1, Instant.EPOCH, row).readAs(row.getClass());
    Shell shell = Shell.ofProcess();
    int status = Cli.run(shell, "demo");
    try {
      SharedKeygenWarmUp.shareSmallKeys(shell, Cli::run);
    } catch (IOException | RuntimeException noLoopback) {
      // The only cost of this failure is that the `shared` commands start more slowly.
    }
    System.exit(status);
  }
}
