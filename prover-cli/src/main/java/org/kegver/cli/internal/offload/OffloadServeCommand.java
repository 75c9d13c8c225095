package org.kegver.cli.internal.offload;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shared.SharedOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RsaKeyFiles;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.offload.server.ClientAccess;
import org.kegver.protocols.internal.offload.server.OffloadServer;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver offload serve}. */
@Command(
    name = "serve",
    description = {
      "Compute powers and RSA's private operation for the clients named here.",
      "It stores nothing, and runs until it is stopped."
    },
    footer = {
      "",
      "Examples:",
      "  kegver offload serve --dir alice --client web.crt --client mail.crt",
      "  kegver offload serve --dir alice --client clients/*.crt \\",
      "      --hold site.key=web,mail"
    })
final class OffloadServeCommand implements Callable<Integer> {
  private final Shell shell;
  private char @Nullable [] password;

  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--client",
      required = true,
      arity = "1..*",
      paramLabel = "CERT",
      description = "The certificates of the clients to answer. Repeat it for more.")
  List<Path> clients = new ArrayList<>();

  @Option(
      names = "--hold",
      paramLabel = "KEY=CLIENT[,CLIENT]",
      description =
          "Hold this RSA key, with which these clients may sign and decrypt anything. Repeat it for more.")
  List<String> held = new ArrayList<>();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at the address in this server's certificate.")
  @Nullable String listen;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads compute. Default: one for each core.")
  int workers = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--queue",
      paramLabel = "N",
      description = "How many values may wait, of all clients. Default: ${DEFAULT-VALUE}.")
  int queue = OffloadServerSettings.DEFAULT_QUEUE;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description =
          "One client's work a second, in private operations of RSA-2048. Default: ${DEFAULT-VALUE}.")
  int rate = OffloadServerSettings.DEFAULT_RATE;

  @Option(
      names = "--max-bits",
      paramLabel = "N",
      description = "The largest modulus. Default: ${DEFAULT-VALUE}.")
  int maxBits = CallLimits.MAX_BITS;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "The held keys' password is this file's first line. Default: ask, if need be.")
  @Nullable Path passwordFile;

  @Option(
      names = "--password-env",
      paramLabel = "NAME",
      description = "The held keys' password is the value of this environment variable.")
  @Nullable String passwordVariable;

  OffloadServeCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    OffloadServerSettings settings = new OffloadServerSettings(workers, queue, rate, maxBits);
    PartyIdentity identity = party.folder(shell).identity();
    Address address =
        Optional.ofNullable(listen)
            .map(Address::parse)
            .or(() -> identity.card().address().map(Address::toListenOn))
            .orElseThrow(
                () ->
                    new InputException(
                        identity.name()
                            + " has no address, so it is a client; give a server's folder, or --listen"));
    ClientAccess access =
        new ClientAccess(
            clients.stream().map(file -> shell.read(file, PartyCertificate::read)).toList(),
            held.stream().map(this::grant).toList());
    try (OffloadServer server =
        new OffloadServer(identity, address, access, settings, shell::error)) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::drain, "drain"));
      shell
          .out()
          .println(
              "%s is listening on %s for %s, with %s, %s and %s"
                  .formatted(
                      identity.name(),
                      address,
                      Text.count(access.clients().size(), "client"),
                      Text.count(held.size(), "held key"),
                      Text.count(workers, "worker"),
                      Arithmetic.current().name()));
      shell.requireOutputWritten();
      server.await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
    return Exit.OK;
  }

  private ClientAccess.Grant grant(String text) {
    int split = text.lastIndexOf('=');
    if (split < 0) {
      throw new InputException(
          "--hold takes a key's file and its clients, as in site.key=web,mail");
    }
    Path file = ServerEndpoint.path(text.substring(0, split));
    CrtKey key = shell.read(file, content -> RsaKeyFiles.privateKey(content, this::password));
    if (key.publicKey().n().bitLength() > maxBits) {
      throw new InputException(file + ": the key is larger than --max-bits allows");
    }
    return new ClientAccess.Grant(key, List.of(text.substring(split + 1).split(",", -1)));
  }

  /** Read once, since it may come from a terminal or from standard input. */
  private char[] password() {
    if (password == null) {
      password = PasswordOptions.from(passwordFile, passwordVariable).forExistingFile(shell);
    }
    return password.clone();
  }
}
