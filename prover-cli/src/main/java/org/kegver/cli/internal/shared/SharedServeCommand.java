package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.threshold.ShareHolder;
import org.kegver.protocols.internal.sharedkey.threshold.ShareServer;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver shared serve}. */
@Command(
    name = "serve",
    description = {
      "Hold this server's share, and answer the cluster's clients.",
      "Each request is on the disk, in the log, before it is answered. It runs until it is stopped."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared serve --dir alice",
      "  kegver shared serve --dir alice --password-file password.txt --allow-decrypt"
    })
final class SharedServeCommand implements Callable<Integer> {
  private final Shell shell;

  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at this server's address in the cluster.")
  @Nullable String listen;

  @Option(
      names = "--log",
      paramLabel = "FILE",
      description = "The log to add to. Default: requests.jsonl in the folder.")
  @Nullable Path log;

  @Option(
      names = "--allow-decrypt",
      description =
          "Also decrypt. A client can then sign too, with no digest in the log: not for a CA's key.")
  boolean decrypts;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "The share's password is this file's first line. Default: ask, if it has one.")
  @Nullable Path passwordFile;

  @Option(
      names = "--password-env",
      paramLabel = "NAME",
      description = "The share's password is the value of this environment variable.")
  @Nullable String passwordVariable;

  SharedServeCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    if (log != null && Shell.isStream(log)) {
      throw new InputException("--log takes a file, since each line must reach the disk");
    }
    SharedKeyFolder folder = party.folder(shell);
    PartyIdentity identity = folder.identity();
    Cluster cluster = folder.cluster();
    Address own = cluster.address(cluster.indexOf(identity.card()));
    Address address = listen == null ? own.toListenOn() : Address.parse(listen);
    KeyShare share =
        folder.share(
            () -> PasswordOptions.from(passwordFile, passwordVariable).forExistingFile(shell));
    ShareHolder.Settings settings =
        new ShareHolder.Settings(
            log == null ? folder.path().resolve("requests.jsonl") : shell.resolve(log),
            decrypts,
            shell.clock(),
            shell::error);
    try (ShareServer server = ShareServer.start(identity, cluster, share, address, settings)) {
      shell
          .out()
          .println(
              "%s is listening on %s, and %s for %s"
                  .formatted(
                      identity.name(),
                      address,
                      decrypts ? "signs and decrypts" : "signs",
                      Text.count(cluster.clients().size(), "client")));
      shell.requireOutputWritten();
      server.await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
    return Exit.OK;
  }
}
