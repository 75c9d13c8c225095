package org.kegver.cli.internal.shared;

import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.protocols.sibling.ClusterSummary;
import org.kegver.protocols.sibling.SharedKeygen;
import org.kegver.protocols.sibling.SharedKeygen.Result;
import org.kegver.protocols.sibling.SharedKeygen.Role;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "keygen",
    description = {
      "Make the key together with the cluster's other servers, with no dealer.",
      "Run it on every server, in any order. Each ends with share.pem and the public key."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared keygen --dir alice",
      "  kegver shared keygen --dir alice --password-prompt",
      "  kegver shared keygen --dir ca --hand-over-to laptop"
    })
final class KeygenCommand extends ShellCommand {
  @Mixin SharedOptions party = new SharedOptions();

  @Mixin MeetingOptions meeting = new MeetingOptions();

  @Option(
      names = "--semi-honest",
      description =
          "Two servers: trust the other to follow the protocol. Faster, but a cheater can learn the key.")
  boolean semiHonest;

  @Option(
      names = "--hand-over-to",
      paramLabel = "NAME",
      description =
          "Two servers: NAME gets the whole key, which the other, the CA, knows to be jointly random. Both give the same NAME.")
  @Nullable String recipient;

  @Mixin PasswordOptions password = new PasswordOptions();

  @Option(names = "--json", description = "Print the result as one JSON object.")
  boolean json;

  @Override
  public Integer call() {
    SharedKeygen keygen =
        new SharedKeygen(
            party.folder(shell),
            new SharedKeygen.Options(
                meeting.listen,
                meeting.waiting(),
                meeting.timeout(),
                meeting.threads(),
                semiHonest,
                recipient));
    if (keygen.role() == Role.CA && password.isGiven()) {
      throw new InputException("the CA of a hand-over keeps no secret, so it takes no password");
    }
    Result result;
    try (ProgressLine progress = shell.progress()) {
      result = keygen.run(password.forNewFile(shell).orElse(null), shell.clock(), progress::show);
    }
    if (json) {
      shell.out().println(json(keygen.role(), keygen.cluster(), result));
    } else {
      print(keygen.role(), keygen.cluster(), result);
    }
    return Exit.OK;
  }

  private Json json(Role role, ClusterSummary cluster, Result result) {
    Json figures =
        new Json()
            .put("bits", cluster.bits())
            .put("servers", cluster.serverNames())
            .put("keyHash", result.keyHash())
            .put("candidates", result.candidates())
            .put("rounds", result.rounds())
            .put("bytesSent", result.bytesSent());
    return switch (role) {
      case SHARE_HOLDER -> figures.put("threshold", cluster.threshold());
      case RECIPIENT -> figures.put("handedOverTo", recipient);
      case CA -> figures.put("handedOverTo", recipient).put("runsStarted", result.runsStarted());
    };
  }

  private void print(Role role, ClusterSummary cluster, Result result) {
    String candidates = Text.count(result.candidates(), "candidate");
    switch (role) {
      case SHARE_HOLDER -> {
        say(
            "",
            "Made an RSA-%s key that any %s servers can use, after %s. Every server has stored its key share."
                .formatted(cluster.bits(), cluster.quorum(), candidates));
        printFiles("Share:      ", result);
        String dir = " --dir " + Text.shellWord(party.folder(shell).toString());
        if (cluster.clients().isEmpty()) {
          say("Next:       ", "kegver shared init" + dir + " --client CLIENT.crt");
        }
        say(
            cluster.clients().isEmpty() ? "Then:       " : "Next:       ",
            "kegver shared serve" + dir);
      }
      case RECIPIENT -> {
        say(
            "",
            "Made an RSA-%s key with the CA, after %s. Only this machine has it."
                .formatted(cluster.bits(), candidates));
        printFiles("Key:        ", result);
      }
      case CA -> {
        say(
            "",
            "Made a jointly random RSA-%s key with %s, after %s, and handed it over. This machine has nothing secret of it."
                .formatted(cluster.bits(), recipient, candidates));
        say("SHA-256:    ", result.keyHash());
        say("Record:     ", result.file().toString());
        say(
            "Runs:       ",
            result.runsStarted()
                + " started with "
                + recipient
                + "; each was a chance to discard a key");
      }
    }
  }

  private void printFiles(String label, Result result) {
    say(label, result.file() + " (secret; back it up)");
    say("Public key: ", result.publicFile().toString());
    say("SHA-256:    ", result.keyHash());
  }

  private void say(String label, String text) {
    TextLayout.paragraph(shell.out(), label, text);
  }
}
