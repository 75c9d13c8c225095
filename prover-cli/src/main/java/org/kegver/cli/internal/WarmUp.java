package org.kegver.cli.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.kegver.Policy;
import org.kegver.cli.internal.demo.DemoCommand;
import org.kegver.cli.internal.demo.DemoFolder;
import org.kegver.cli.internal.demo.SharedDemoCommand;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.protocols.sibling.SharedKeygen;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.Request;

/** Loads the everyday commands' classes, for `kegver warm-up` and for the client's runtime. */
public final class WarmUp {
  private WarmUp() {}

  public static void main(String[] arguments)
      throws ClassNotFoundException, FormatException, GeneralSecurityException, IOException {
    // Every command starts in this class, so it must be archived, though nothing below loads it.
    Class.forName(KegverMain.class.getName());
    // This loads Jackson's mapping of records, which every check of a ledger or an archive needs.
    LedgerRow row = LedgerRow.PolicyVersion.ofPlugin(Policy.DEFAULT);
    LedgerEntry.of(1, Instant.EPOCH, row).readAs(row.getClass());
    Shell shell = Shell.ofProcess();
    DemoFolder folder = new DemoFolder(shell, Cli::run);
    DemoCommand demo = new DemoCommand(Cli::run);
    demo.in(shell);
    int status = demo.runIn(folder);
    Cli.run(shell, "--version");
    Cli.run(shell, "--help");
    Cli.run(shell, "help");
    enroll(folder);
    if (!LeftOutCommand.isLeftOut("shared")) {
      shareSmallKeys(shell);
    }
    System.exit(status);
  }

  /**
   * Makes an EC key for the demo's CA, and takes an enrollment as far as the service's first
   * answer.
   */
  private static void enroll(DemoFolder demo) throws FormatException, GeneralSecurityException {
    demo.runQuietly(
        Exit.OK,
        "request --params ca/params.pem --key-type ec-p256 --subject CN=localhost"
            + " --key-out ec.key --out ec.csr");
    demo.runQuietly(Exit.OK, "verify --params ca/params.pem --json ec.csr");
    demo.runQuietly(Exit.OK, "inspect --params ca/params.pem request.pem");
    Path folder = demo.folder();
    try (WarmUpServer server =
        new WarmUpServer(
            PrivateKeys.read(Files.readAllBytes(folder.resolve("ec.key"))),
            Request.read(Files.readAllBytes(folder.resolve("ec.csr"))))) {
      Files.writeString(folder.resolve("tls.pem"), server.certificatePem());
      Files.writeString(folder.resolve("code.txt"), "kgv_code_none");
      demo.runQuietly(
          Exit.PEER_FAILED,
          "enroll --ca-file tls.pem --code-file code.txt --out www --max-wait 0 --ca https://localhost:"
              + server.port());
    } catch (IOException noLoopback) {
      // The only cost of this failure is that calls to the service start more slowly.
    }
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
