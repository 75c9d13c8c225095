package org.kegver.cli.internal.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.function.ToIntBiFunction;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.demo.HandPickedKey;
import picocli.CommandLine.Command;

/** {@code kegver demo}: runs the real commands, one after another, in a temporary folder. */
@Command(
    name = "demo",
    description = "Watch a key be made and verified, and a hand-picked one be turned down.",
    footer = {"", "It works in a new temporary folder, and leaves it for you to explore."})
public final class DemoCommand extends ShellCommand {
  private static final String PARAMS = "ca/params.pem";

  private final ToIntBiFunction<Shell, String[]> kegver;

  /** The function runs a command line in a shell and gives its exit status. */
  public DemoCommand(ToIntBiFunction<Shell, String[]> kegver) {
    this.kegver = kegver;
  }

  @Override
  public Integer call() throws IOException, FormatException {
    return runIn(new DemoFolder(shell, kegver));
  }

  /** Runs the demo, and leaves its files in the folder. */
  public int runIn(DemoFolder demo) throws IOException, FormatException {
    Path folder = demo.folder();

    shell.say(
        "1. A CA sets up, once. To be quick this one uses a 2048-bit group; the default is 3072.");
    demo.run(Exit.OK, "setup --name Demo-CA --group-bits 2048 --days 30 --out ca", PARAMS);

    Files.createDirectory(folder.resolve("ca/answered"));

    shell.say("2. A user commits to a secret share of a new RSA-2048 key, and asks for a ticket.");
    demo.run(
        Exit.OK,
        "ticket ask --params ca/params.pem --subject CN=www.example.org --san www.example.org"
            + " --state key.state --out ask.pem",
        "ask.pem");

    shell.say("3. The CA answers with fresh randomness. The user can no longer change the share.");
    demo.run(Exit.OK, "ticket issue --params ca/params.pem --out ticket.pem ask.pem", "ticket.pem");

    shell.say(
        "4. Share and ticket decide the key. The request's transcript proves that, and reveals no secret.");
    demo.run(
        Exit.OK,
        "request --params ca/params.pem --state key.state --ticket ticket.pem --key-out key.pem"
            + " --out request.pem",
        "request.pem");

    shell.say("5. The CA verifies the request.");
    demo.run(Exit.OK, "verify --params ca/params.pem --require-ticket request.pem");

    shell.say(
        "6. A cheat picks an RSA-2048 key by hand, from two primes so close that anyone can factor"
            + " it, and signs a request that carries the transcript from step 4.");
    byte[] honest = Files.readAllBytes(folder.resolve("request.pem"));
    Files.writeString(
        folder.resolve("cheat.pem"), HandPickedKey.request(honest, new SecureRandom()));
    demo.run(Exit.REJECTED, "verify --params ca/params.pem --require-ticket cheat.pem");

    shell.say("The honest key was accepted, and the hand-picked key turned down. To try next:");
    String command = demo.command();
    String parameters = " --params " + demo.path(PARAMS);
    shell.print("  " + command + " inspect" + parameters + " " + demo.path("request.pem"));
    shell.print(
        "  %s request%s --san you.example.org --key-out %s --out %s"
            .formatted(command, parameters, demo.path("my-key.pem"), demo.path("my.pem")));
    shell.print("  " + command + " verify" + parameters + " " + demo.path("my.pem"));
    return Exit.OK;
  }
}
