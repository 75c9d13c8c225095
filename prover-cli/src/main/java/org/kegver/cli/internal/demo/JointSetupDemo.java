package org.kegver.cli.internal.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;

/** {@code kegver shared demo --joint-setup}: a CA and its witness, each in a process of its own. */
record JointSetupDemo(Shell shell, DemoFolder stage) {
  private static final List<String> PARTIES = List.of("ca", "witness");
  private static final String REPORT = "witness/report.json";
  private static final String SETUP = "shared setup --ca ca --name Demo-CA --group-bits 2048";

  void run() throws IOException {
    SharedDemoCommand.configureServers(shell, stage, PARTIES);
    shell.say(
        "3. The CA and the witness make parameters with a 2048-bit group. How long that takes is luck.");
    holdCeremony();

    shell.say("4. A user makes a key under them, as under any other parameters.");
    stage.run(
        Exit.OK,
        "request --params params.pem --subject CN=demo.example --key-out key.pem --out request.pem",
        "request.pem");

    shell.say(
        "5. An auditor gets the witness's certificate from the witness itself, and verifies the request.");
    Files.copy(
        stage.folder().resolve("witness/witness.crt"), stage.folder().resolve("witness.crt"));
    stage.run(Exit.OK, "verify --params params.pem --witness witness.crt request.pem");

    shell.say("Nobody ever had the trapdoor of these parameters. To try next:");
    shell.print("  " + stage.command() + " inspect " + stage.path("witness-statement.pem"));
    shell.print("  cat " + stage.path("witness/setups.jsonl"));
  }

  private void holdCeremony() throws IOException {
    String ofCa = SETUP + " --dir ca --out .";
    String ofWitness = SETUP + " --dir witness --out witness/results --json";
    stage.prompt(ofCa + " &");
    stage.prompt(ofWitness + " > " + REPORT + " &");
    long start = System.nanoTime();
    try (ChildProcesses children = new ChildProcesses(stage.folder())) {
      Process ca = children.start(ofCa, true);
      Process witness = children.start(ofWitness, false);
      stage.show(ChildProcesses.output(ca));
      Files.writeString(stage.folder().resolve(REPORT), ChildProcesses.output(witness));
    }
    stage.showTime(start, "params.pem");
  }
}
