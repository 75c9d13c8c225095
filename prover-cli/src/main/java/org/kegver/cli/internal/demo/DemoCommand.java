package org.kegver.cli.internal.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToIntBiFunction;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Layout;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.internal.Text;
import org.kegver.internal.demo.HandPickedKey;
import org.kegver.internal.format.FormatException;
import picocli.CommandLine.Command;

/** {@code kegver demo}: runs the real commands, one after another, in a temporary folder. */
@Command(
    name = "demo",
    description = "Watch a key be made and verified, and a hand-picked one be turned down.",
    footer = {"", "It works in a new temporary folder, and leaves it for you to explore."})
public final class DemoCommand implements Callable<Integer> {
  private static final String PARAMS = "ca/params.pem";

  private final Shell shell;
  private final ToIntBiFunction<Shell, String[]> kegver;

  /** The function runs a command line in a shell and gives its exit status. */
  public DemoCommand(Shell shell, ToIntBiFunction<Shell, String[]> kegver) {
    this.shell = shell;
    this.kegver = kegver;
  }

  @Override
  public Integer call() throws IOException, FormatException {
    Path folder = temporaryFolder();
    shell.out().println("Working in " + Text.printable(folder.toString()));

    say("1. A CA sets up, once. To be quick this one uses a 2048-bit group; the default is 3072.");
    run(folder, Exit.OK, "setup --name Demo-CA --group-bits 2048 --days 30 --out ca", PARAMS);

    Files.createDirectory(folder.resolve("ca/answered"));

    say("2. A user seals a secret share of a new RSA-2048 key, and asks the CA for a ticket.");
    run(
        folder,
        Exit.OK,
        "ticket ask --params ca/params.pem --subject CN=www.example.org --san www.example.org"
            + " --state key.state --out ask.pem",
        "ask.pem");

    say("3. The CA answers with fresh randomness. The user can no longer change the share.");
    run(
        folder,
        Exit.OK,
        "ticket issue --params ca/params.pem --out ticket.pem ask.pem",
        "ticket.pem");

    say(
        "4. Share and ticket decide the key. The request carries a proof, which reveals no secret.");
    run(
        folder,
        Exit.OK,
        "request --params ca/params.pem --state key.state --ticket ticket.pem --key-out key.pem"
            + " --out request.pem",
        "request.pem");

    say("5. The CA verifies the request.");
    run(folder, Exit.OK, "verify --params ca/params.pem --require-ticket request.pem");

    say(
        "6. A cheat picks an RSA-2048 key by hand, from two primes so close that anyone can factor"
            + " it, and signs a request that carries the proof from step 4.");
    byte[] honest = Files.readAllBytes(folder.resolve("request.pem"));
    Files.writeString(
        folder.resolve("cheat.pem"), HandPickedKey.request(honest, new SecureRandom()));
    run(folder, Exit.REJECTED, "verify --params ca/params.pem --require-ticket cheat.pem");

    say("The honest key was accepted, and the hand-picked key turned down. To try next:");
    String command = Text.shellWord(shell.variable("KEGVER_COMMAND").orElse("kegver"));
    String parameters = " --params " + path(folder, PARAMS);
    PrintWriter out = shell.out();
    out.println("  " + command + " inspect" + parameters + " " + path(folder, "request.pem"));
    out.println(
        "  %s request%s --san you.example.org --key-out %s --out %s"
            .formatted(command, parameters, path(folder, "my-key.pem"), path(folder, "my.pem")));
    out.println("  " + command + " verify" + parameters + " " + path(folder, "my.pem"));
    return Exit.OK;
  }

  private Path temporaryFolder() {
    Path parent =
        Path.of(shell.variable("TMPDIR").orElseGet(() -> System.getProperty("java.io.tmpdir")));
    try {
      return Files.createTempDirectory(parent, "kegver-demo-").toAbsolutePath();
    } catch (IOException e) {
      throw Shell.failure(parent, "cannot hold the demo's folder", e);
    }
  }

  private void say(String text) {
    shell.out().println();
    Layout.paragraph(shell.out(), "", text);
  }

  private void run(Path folder, int expected, String line, String... written) throws IOException {
    Layout.paragraph(shell.out(), "   $ ", "kegver " + line);
    StringWriter output = new StringWriter();
    Map<String, String> variables = Map.of("XDG_CACHE_HOME", folder.resolve(".cache").toString());
    long start = System.nanoTime();
    int status =
        kegver.applyAsInt(
            shell.child(folder, variables, new PrintWriter(output)), line.split(" ", -1));
    double seconds = (System.nanoTime() - start) / 1e9;
    output.toString().lines().forEach(printed -> shell.out().println("   " + printed));
    if (status != expected) {
      throw new IllegalStateException("`kegver " + line + "` ended with status " + status);
    }
    StringBuilder measured = new StringBuilder(String.format(Locale.ROOT, "   [%.2f s", seconds));
    for (String file : written) {
      measured.append("; " + file + " is " + Layout.size(Files.size(folder.resolve(file))));
    }
    shell.out().println(measured + "]");
  }

  private static String path(Path folder, String file) {
    return Text.shellWord(folder.resolve(file).toString());
  }
}
