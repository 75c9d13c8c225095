package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.ClusterSummary;
import org.kegver.protocols.sibling.PartySetup;
import org.kegver.sibling.base.Text;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description = {
      "Set up one party of a cluster, in two steps.",
      "With --name: make its TLS key and certificate. With the servers' certificates: write cluster.conf."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared init --dir alice --name alice --address alice.example.org:7101",
      "  kegver shared init --dir alice alice.crt bob.crt carol.crt",
      "  kegver shared init --dir alice --client web.crt",
      "  kegver shared init --dir alice --remove-client web"
    })
final class InitCommand extends ShellCommand {
  private static final int DEFAULT_BITS = 2048;

  @Mixin SharedOptions options = new SharedOptions();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "This party's name: letters, digits, dots, dashes and underscores.")
  @Nullable String name;

  @Option(
      names = "--address",
      paramLabel = "HOST:PORT",
      description = "Where the others reach this server. A client has none.")
  @Nullable String address;

  @Option(
      names = "--threshold",
      paramLabel = "T",
      description = "How many servers it takes to use the key. Default: a majority.")
  @Nullable Integer threshold;

  @Option(
      names = "--bits",
      paramLabel = "N",
      description = "The key's size: 2048 (default), 3072 or 4096.")
  @Nullable Integer bits;

  @Option(
      names = "--client",
      paramLabel = "FILE",
      description =
          "The certificate of a client that may use the key. Repeat it for more, also later.")
  List<Path> clients = new ArrayList<>();

  @Option(
      names = "--remove-client",
      paramLabel = "NAME",
      description = "Take a client out of cluster.conf. Repeat it for more.")
  List<String> removed = new ArrayList<>();

  @CommandLine.Parameters(
      paramLabel = "CERT",
      description = "The certificates of all servers, in any order.")
  List<Path> servers = new ArrayList<>();

  @Override
  public Integer call() {
    PartySetup setup = new PartySetup(options.folder(shell), shell::read);
    boolean settings = threshold != null || bits != null;
    boolean changesClients = !clients.isEmpty() || !removed.isEmpty();
    refuseIf(name == null && address != null, "--address goes with --name");
    if (name != null) {
      refuseIf(
          settings || changesClients || !servers.isEmpty(),
          "--name takes only --address; write the cluster in a second step, when every server has its certificate");
      makeIdentity(name);
    } else if (!servers.isEmpty()) {
      refuseIf(
          !removed.isEmpty(),
          "--remove-client changes a cluster.conf that exists, and takes no servers' certificates");
      makeCluster(setup);
    } else {
      refuseIf(settings, "--threshold and --bits go with the servers' certificates");
      refuseIf(
          !changesClients,
          "give --name to make a party's certificate, or the servers' certificates to write the cluster");
      describe(setup.clusterFile(), setup.changeClients(removed, clients));
      shell.say(
          "Each server has its own list of clients: make the same change on the others, and restart `kegver shared serve`.");
    }
    return Exit.OK;
  }

  private void makeIdentity(String party) {
    NewParty.make(shell, options.folder(shell), party, address);
    if (address != null) {
      shell.say(
          "Next, send "
              + party
              + ".crt to the other servers' operators. When you have theirs, give all of them, yours too:");
      command("init", " CERT...");
      shell.say("To join a key that exists, wait for the plan of `kegver shared reshare` instead.");
    } else {
      shell.say(
          party
              + " has no address, so it is a client. Next, send "
              + party
              + ".crt to each server's operator, who adds it with `kegver shared init --client`. Copy a server's cluster.conf and shared-public.pem here.");
    }
  }

  private void makeCluster(PartySetup setup) {
    ClusterSummary cluster =
        setup.makeCluster(
            servers,
            clients,
            Objects.requireNonNullElse(threshold, servers.size() / 2 + 1),
            Objects.requireNonNullElse(bits, DEFAULT_BITS));
    describe(setup.clusterFile(), cluster);
    cluster.privacyLimit().ifPresent(shell::say);
    shell.say(
        "Compare the fingerprint with every other operator, by another way than the certificates came. If it is the same, nobody has swapped one.");
    if (setup.hasShare()) {
      shell.say(
          "This server has its key share already. Next, give each client this cluster.conf, and run:");
      command("serve", "");
    } else if (setup.isServer()) {
      shell.say("Next, to make a shared key, run this on every server:");
      command("keygen", "");
      if (cluster.servers().size() == 2) {
        shell.say("Or, to make parameters as a CA and its witness, run this on both:");
        command("setup", " --ca PARTY --name NAME --out DIR");
      }
    } else {
      shell.say("Next, copy a server's shared-public.pem here, once the key is made.");
    }
  }

  private void describe(Path file, ClusterSummary cluster) {
    line("Cluster", file);
    line("Key", cluster.bits() + " bits, used by any " + cluster.quorum() + " servers");
    cluster.servers().forEach(server -> line("Server", server));
    cluster.clients().forEach(client -> line("Client", client + " " + client.fingerprint()));
    if (cluster.clients().isEmpty()) {
      line("Clients", "none yet; add one with --client FILE");
    }
    line("Fingerprint", cluster.fingerprint());
  }

  private void line(String label, Object value) {
    NewParty.line(shell, label, value);
  }

  private void command(String verb, String rest) {
    String dir = Text.shellWord(options.folder(shell).toString());
    shell.print("  kegver shared " + verb + " --dir " + dir + rest);
  }

  private static void refuseIf(boolean wrong, String why) {
    if (wrong) {
      throw new InputException(why);
    }
  }
}
