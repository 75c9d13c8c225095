package org.kegver.cli.internal.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.ShareMixing;
import org.kegver.protocols.sibling.SharedResharing;

/** {@code kegver shared demo --reshare}, from where alice, bob and carol have made their key. */
record ReshareDemo(Shell shell, DemoFolder stage, ChildProcesses children) {
  void run() throws IOException {
    Path folder = stage.folder();
    shell.say("4. carol's machine is lost, and a thief has its disk. The other two still sign.");
    Files.move(folder.resolve("carol"), folder.resolve("stolen"));
    Files.writeString(folder.resolve("notes.txt"), "The key outlives its servers.\n");
    List<Process> servers = serve(List.of("alice", "bob"));
    stage.run(Exit.OK, "shared sign --dir client --out before.sig notes.txt", "before.sig");

    SharedResharing plan = plan();
    shell.say(
        "6. The operators compare that fingerprint, stop their servers, and approve one run.");
    servers.forEach(ChildProcesses::stop);
    long start = System.nanoTime();
    List<String> outputs = new ArrayList<>();
    String verb = "shared reshare --plan plan.pem --approve " + plan.fingerprint();
    for (Process server :
        SharedDemoCommand.startAll(stage, children, List.of("alice", "bob", "dave"), verb)) {
      outputs.add(ChildProcesses.output(server));
    }
    stage.show(outputs.get(0));
    stage.showTime(start, "dave/share.pem");

    shell.say("7. The client takes the new files, and alice and dave sign without bob.");
    serve(List.of("alice", "dave"));
    stage.runQuietly(
        Exit.OK,
        "shared update --dir client --fingerprint " + plan.newCluster().fingerprint() + " alice");
    stage.run(Exit.OK, "shared sign --dir client --out after.sig notes.txt", "after.sig");
    if (Files.mismatch(folder.resolve("before.sig"), folder.resolve("after.sig")) >= 0) {
      throw new IllegalStateException("the demo's two signatures differ");
    }
    stage.show("It is the same signature as before, byte for byte, so the key is the same.");

    shell.say(
        "8. Suppose that the thief now steals alice's new share too, and multiplies the pieces' powers.");
    mix("dave", "dave's new share", true);
    mix("stolen", "carol's old share", false);
    shell.say("The old share no longer combines with the new ones. To try next:");
    shell.print("  " + stage.command() + " inspect " + stage.path("alice/resharing.pem"));
  }

  private SharedResharing plan() throws IOException {
    shell.say(
        "5. dave will replace carol. Each new server makes a fresh TLS key, and alice writes the plan.");
    int port = SharedDemoCommand.freePorts(1).get(0);
    stage.runQuietly(Exit.OK, "shared init --dir dave --name dave --address 127.0.0.1:" + port);
    stage.runQuietly(Exit.OK, "shared reshare --dir alice --new-key");
    stage.runQuietly(Exit.OK, "shared reshare --dir bob --new-key");
    stage.run(
        Exit.OK,
        "shared reshare --dir alice --write-plan plan.pem alice/next/alice.crt bob/next/bob.crt dave/dave.crt");
    return shell.read(stage.folder().resolve("plan.pem"), SharedResharing::read);
  }

  private List<Process> serve(List<String> names) throws IOException {
    List<Process> servers = SharedDemoCommand.startAll(stage, children, names, "shared serve");
    for (Process server : servers) {
      stage.show(ChildProcesses.firstLine(server));
    }
    return servers;
  }

  private void mix(String other, String description, boolean expected) {
    Path folder = stage.folder();
    boolean signs =
        ShareMixing.canSign(
            List.of(folder.resolve("alice/share.pem"), folder.resolve(other + "/share.pem")));
    stage.show(
        "With " + description + ": the signature " + (signs ? "verifies." : "does not verify."));
    if (signs != expected) {
      throw new IllegalStateException("the demo's shares do not combine as they should");
    }
  }
}
