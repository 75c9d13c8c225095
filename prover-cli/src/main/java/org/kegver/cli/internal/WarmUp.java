package org.kegver.cli.internal;

import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.kegver.Policy;
import org.kegver.cli.internal.demo.DemoFolder;
import org.kegver.cli.internal.demo.SharedDemoCommand;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.protocols.sibling.SharedKeygen;
import org.kegver.sibling.base.FormatException;

/** Loads the everyday commands' classes, for `kegver warm-up` and for the client's runtime. */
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
    Cli.run(shell, "--version");
    Cli.run(shell, "--help");
    Cli.run(shell, "help");
    Cli.run(shell, "renew", "--help");
    // This loads TLS and the HTTP client, and calls nobody.
    HttpClient.newHttpClient();
    if (!LeftOutCommand.isLeftOut("shared")) {
      shareSmallKeys(shell);
    }
    System.exit(status);
  }

  private static void shareSmallKeys(Shell shell) {
    try {
      SharedKeygen.allowTestSizes();
      shareSmallKey(shell, List.of("alice", "bob", "carol"), "");
      shareSmallKey(shell, List.of("alice", "bob"), " --semi-honest");
    } catch (IOException | RuntimeException noLoopback) {
      // The only cost of this failure is that the `shared` commands start more slowly.
    }
  }

  /** Loads the classes of shared key generation by making a tiny key in this process. */
  private static void shareSmallKey(Shell shell, List<String> names, String options)
      throws IOException {
    DemoFolder demo = new DemoFolder(shell, Cli::run);
    SharedDemoCommand.configure(shell, demo, names, " --bits 512");
    Executor threads = task -> new Thread(task).start();
    names.stream()
        .map(name -> "shared keygen --wait 10 --dir " + name + options)
        .map(line -> CompletableFuture.supplyAsync(() -> demo.runQuietly(Exit.OK, line), threads))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
