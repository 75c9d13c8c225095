package org.kegver.cli.internal.demo;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.sibling.demo.PublicKeyUser;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code kegver shared demo}: the real commands, with a process for each server, on loopback. */
@Command(
    name = "demo",
    description = "Watch servers make a key with no dealer, and then sign and decrypt with it.",
    footer = {
      "",
      "It works in a new folder, and leaves it for you to explore.",
      "",
      "Examples:",
      "  kegver shared demo",
      "  kegver shared demo --servers 2",
      "  kegver shared demo --servers 5",
      "  kegver shared demo --reshare",
      "  kegver shared demo --joint-setup --out joint"
    })
public final class SharedDemoCommand extends ShellCommand {
  private static final List<String> NAMES =
      List.of("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan");
  private static final String SECRET = "Only a quorum can read this.\n";

  private final ToIntBiFunction<Shell, String[]> kegver;

  @Option(
      names = "--servers",
      paramLabel = "N",
      description = "How many servers, from 2 to 9. Default: ${DEFAULT-VALUE}.")
  int count = 3;

  @Option(
      names = "--joint-setup",
      description = "Instead, watch a CA and a witness make parameters whose trapdoor nobody has.")
  boolean jointSetup;

  @Option(
      names = "--reshare",
      description = "Instead, watch three servers replace a lost one, and keep their key.")
  boolean reshare;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "A new or empty folder to work in. Default: a temporary one.")
  @Nullable Path out;

  @Spec CommandSpec spec;

  /** The function runs a command line in a shell and gives its exit status. */
  public SharedDemoCommand(ToIntBiFunction<Shell, String[]> kegver) {
    this.kegver = kegver;
  }

  @Override
  public Integer call() throws IOException, GeneralSecurityException {
    if (reshare
        && (jointSetup || spec.commandLine().getParseResult().hasMatchedOption("--servers"))) {
      throw new InputException(
          "--reshare has three servers, and takes neither --servers nor --joint-setup");
    }
    if (jointSetup) {
      if (spec.commandLine().getParseResult().hasMatchedOption("--servers")) {
        throw new InputException("--joint-setup has two parties, and takes no --servers");
      }
      new JointSetupDemo(shell, new DemoFolder(shell, kegver, out)).run();
      return Exit.OK;
    }
    OptionValues.requireWithin("--servers", count, 2, NAMES.size());
    List<String> names = NAMES.subList(0, count);
    DemoFolder stage = new DemoFolder(shell, kegver, out);
    try (ChildProcesses children = new ChildProcesses(stage.folder())) {
      configure(shell, stage, names, "");
      generate(stage, children, names);
      if (reshare) {
        new ReshareDemo(shell, stage, children).run();
        return Exit.OK;
      }
      shell.say("4. Each server holds its key share, and answers the client alone.");
      List<Process> servers = startAll(stage, children, names, "shared serve --allow-decrypt");
      for (Process server : servers) {
        stage.show(ChildProcesses.firstLine(server));
      }
      use(stage);
      loseServers(stage, names, servers);
    }
    shell.say("No machine ever held the key. The servers have stopped. To try next:");
    shell.print("  " + stage.command() + " inspect " + stage.path("alice/share.pem"));
    shell.print("  openssl verify -check_ss_sig -CAfile %s %<s".formatted(stage.path("ca.pem")));
    shell.print("  cat " + stage.path("alice/requests.jsonl"));
    return Exit.OK;
  }

  /** Sets up the parties. Each of {@code options}, for the cluster step, begins with a space. */
  public static void configure(Shell shell, DemoFolder stage, List<String> names, String options)
      throws IOException {
    shell.say("1. Each server makes its own TLS key, and so does a client.");
    makeServers(stage, names);
    stage.runQuietly(Exit.OK, "shared init --dir client --name client");
    writeClusters(shell, stage, names, options + " --client client/client.crt");
  }

  /** Like {@link #configure}, for a cluster without a client. */
  static void configureServers(Shell shell, DemoFolder stage, List<String> names)
      throws IOException {
    shell.say("1. Each party makes its own TLS key.");
    makeServers(stage, names);
    writeClusters(shell, stage, names, "");
  }

  private static void makeServers(DemoFolder stage, List<String> names) throws IOException {
    List<Integer> ports = freePorts(names.size());
    for (int i = 0; i < names.size(); i++) {
      stage.runQuietly(
          Exit.OK,
          "shared init --dir %s --name %<s --address 127.0.0.1:%s"
              .formatted(names.get(i), ports.get(i)));
    }
  }

  private static void writeClusters(
      Shell shell, DemoFolder stage, List<String> names, String options) {
    shell.say("2. They exchange only certificates, and each writes the same configuration.");
    String certificates =
        names.stream().map(name -> name + "/" + name + ".crt").collect(Collectors.joining(" "));
    for (String name : names) {
      stage.runQuietly(Exit.OK, "shared init --dir " + name + options + " " + certificates);
    }
  }

  private void generate(DemoFolder stage, ChildProcesses children, List<String> names)
      throws IOException {
    shell.say(
        "3. They make an RSA-2048 key, each in a process of its own. How long that takes is luck.");
    if (names.size() == 2) {
      shell.say(
          "Two servers first make parameters, once, and end by proving to each other that they behaved.");
    }
    long start = System.nanoTime();
    List<String> outputs = new ArrayList<>();
    for (Process server : startAll(stage, children, names, "shared keygen")) {
      outputs.add(ChildProcesses.output(server));
    }
    stage.show(outputs.get(0));
    stage.showTime(start, "alice/share.pem");
    for (String file : List.of("cluster.conf", "shared-public.pem")) {
      Files.copy(stage.folder().resolve("alice/" + file), stage.folder().resolve("client/" + file));
    }
  }

  private void use(DemoFolder stage) throws IOException, GeneralSecurityException {
    Path folder = stage.folder();

    shell.say("5. The client gets a CA certificate, a request and a signature from them.");
    stage.run(Exit.OK, "shared ca-cert --dir client --subject CN=Demo-Root --out ca.pem", "ca.pem");
    stage.run(Exit.OK, "shared request --dir client --subject CN=Demo-Sub --out ca.csr", "ca.csr");
    stage.run(Exit.OK, "shared sign --dir client --out ca.sig ca.pem", "ca.sig");
    byte[] certificate = Files.readAllBytes(folder.resolve("ca.pem"));
    PublicKeyUser user = PublicKeyUser.of(certificate);
    if (!user.verifies(certificate, Files.readAllBytes(folder.resolve("ca.sig")))) {
      throw new IllegalStateException("the demo's signature does not verify");
    }
    stage.show("Java's own RSA verifies that signature.");

    shell.say(
        "6. Anyone encrypts to the public key, and the servers decrypt without seeing the text. A CA's servers would not allow this.");
    Files.write(
        folder.resolve("secret.bin"), user.encrypt(SECRET.getBytes(StandardCharsets.UTF_8)));
    stage.run(Exit.OK, "shared decrypt --dir client --out secret.txt secret.bin");
    stage.show(Files.readString(folder.resolve("secret.txt")));
  }

  private void loseServers(DemoFolder stage, List<String> names, List<Process> servers)
      throws IOException {
    int threshold = names.size() / 2 + 1;
    shell.say(
        "7. The key needs any %s of the %s servers, and fewer can do nothing."
            .formatted(threshold, names.size()));
    for (int left = names.size() - 1; left >= threshold - 1; left--) {
      ChildProcesses.stop(servers.get(left));
      stage.show("(" + names.get(left) + " is stopped)");
      stage.run(
          left >= threshold ? Exit.OK : Exit.PEER_FAILED,
          "shared sign --dir client --pss --out with-" + left + ".sig ca.pem");
    }
  }

  static List<Process> startAll(
      DemoFolder stage, ChildProcesses children, List<String> names, String verb)
      throws IOException {
    List<Process> processes = new ArrayList<>();
    for (String name : names) {
      stage.prompt(verb + " --dir " + name + " &");
    }
    for (String name : names) {
      processes.add(children.start(verb + " --dir " + name, processes.isEmpty()));
    }
    return processes;
  }

  /** Keeps all the sockets open until the end, so that the ports are distinct. */
  static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return sockets.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
  }
}
