package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.PartySetup;
import org.kegver.protocols.sibling.SharedResharing;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "reshare",
    description = {
      "Deal the same key to new shares: refresh them, or change the servers or the threshold.",
      "Each server makes a fresh TLS key, one writes a plan, and all approve and run it."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared reshare --dir alice --new-key",
      "  kegver shared reshare --dir alice --write-plan plan.pem a.crt b.crt d.crt",
      "  kegver shared reshare --dir alice --plan plan.pem --approve FINGERPRINT"
    })
final class ReshareCommand extends ShellCommand {
  /** The first dealer of 5 of 9 servers computes 8,820 powers for one message. */
  private static final int TIMEOUT_SECONDS = 600;

  /** The option that chooses each step, and the other options of that step. */
  private static final Map<String, List<String>> STEPS =
      Map.of(
          "--new-key", List.of("--address"),
          "--write-plan", List.of("--threshold", "--dealers"),
          "--plan",
              List.of(
                  "--approve",
                  "--listen",
                  "--wait",
                  "--timeout",
                  "--threads",
                  "--password-prompt",
                  "--password-file",
                  "--password-env",
                  "--json"));

  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--new-key",
      description = "Step 1, on each server that stays: make a fresh TLS key.")
  boolean newKey;

  @Option(
      names = "--address",
      paramLabel = "HOST:PORT",
      description = "This server's new address. Default: its present one.")
  @Nullable String address;

  @Option(
      names = "--write-plan",
      paramLabel = "FILE",
      description = "Step 2, on one old server: write the plan to this new file.")
  @Nullable Path newPlan;

  @Option(
      names = "--threshold",
      paramLabel = "T",
      description = "How many new servers it takes to use the key. Default: as before.")
  @Nullable Integer threshold;

  @Option(
      names = "--dealers",
      paramLabel = "NAME",
      split = ",",
      description = "The old servers that take part with their shares. Default: all that stay.")
  List<String> dealers = new ArrayList<>();

  @CommandLine.Parameters(
      paramLabel = "CERT",
      description = "For the plan: the fresh certificates of all new servers, in any order.")
  List<Path> servers = new ArrayList<>();

  @Option(
      names = "--plan",
      paramLabel = "FILE",
      description =
          "Step 3, on each dealer and new server: run this plan. An encrypted share keeps its password.")
  @Nullable Path planFile;

  @Option(
      names = "--approve",
      paramLabel = "FINGERPRINT",
      description = "The plan's fingerprint, which you have compared with the other operators.")
  @Nullable String approved;

  @Mixin MeetingOptions meeting = new MeetingOptions();

  @Mixin PasswordOptions password = new PasswordOptions();

  @Option(names = "--json", description = "Print the result of step 3 as one JSON object.")
  boolean json;

  @Spec CommandSpec spec;

  ReshareCommand() {
    meeting.timeoutSeconds = TIMEOUT_SECONDS;
  }

  @Override
  public Integer call() {
    requireOneStep();
    if (planFile != null) {
      run(shell.read(planFile, SharedResharing::read));
    } else if (newPlan != null) {
      writePlan(Output.open(shell, newPlan));
    } else {
      makeKey();
    }
    return Exit.OK;
  }

  private void requireOneStep() {
    Predicate<String> given = spec.commandLine().getParseResult()::hasMatchedOption;
    if (STEPS.keySet().stream().filter(given).count() != 1) {
      throw new InputException(
          "give one of --new-key, --write-plan and --plan; they are the three steps");
    }
    STEPS.forEach(
        (step, options) -> {
          Optional<String> stray = options.stream().filter(given).findFirst();
          if (stray.isPresent() && !given.test(step)) {
            throw new InputException(stray.orElseThrow() + " goes with " + step);
          }
        });
    if (servers.isEmpty() != (newPlan == null)) {
      throw new InputException("--write-plan and the new servers' certificates go together");
    }
  }

  private void makeKey() {
    PartySetup.NewIdentity made =
        new PartySetup(party.folder(shell), shell::read)
            .makeNextIdentity(Optional.ofNullable(address), shell.clock());
    NewParty.describe(shell, made);
    shell.say("Next, send that certificate to the operator who writes the plan.");
  }

  private void writePlan(Output output) {
    Output.requireNew(output);
    SharedResharing plan =
        new PartySetup(party.folder(shell), shell::read)
            .planResharing(servers, Optional.ofNullable(threshold), dealers);
    output.write(plan.pem());
    if (output.isStream()) {
      return;
    }
    line("Plan", output);
    line("From", holders(plan.oldKey().threshold(), plan.oldKey().servers()));
    line("To", holders(plan.newCluster().threshold(), plan.newCluster().serverNames()));
    line("Dealers", String.join(", ", plan.dealers()));
    line("Fingerprint", plan.fingerprint());
    plan.warnings().forEach(shell::say);
    shell.say(
        "Next, send the plan to every dealer and new server. Each operator reads it with `kegver inspect`, compares the fingerprint by another way, stops `kegver shared serve`, and runs:");
    shell.print(
        "  kegver shared reshare --dir DIR --plan "
            + Text.shellWord(output.name().toString())
            + " --approve FINGERPRINT");
  }

  private void run(SharedResharing plan) {
    if (approved == null) {
      throw new InputException(
          "the plan's new servers get the key, so it needs --approve FINGERPRINT; read it with `kegver inspect`, and compare the fingerprint with the other operators first");
    }
    SharedResharing.Options options =
        new SharedResharing.Options(
            approved, meeting.listen, meeting.waiting(), meeting.timeout(), meeting.threads());
    SharedResharing.Result result;
    try (ProgressLine progress = shell.ceremonyProgress()) {
      result =
          plan.run(
              party.folder(shell),
              options,
              () -> password.forExistingFile(shell),
              () -> password.forNewFile(shell),
              progress::show);
    }
    if (json) {
      shell.out().println(json(plan, result));
    } else {
      print(plan, result);
    }
  }

  private static Json json(SharedResharing plan, SharedResharing.Result result) {
    return new Json()
        .put("bits", result.key().bits())
        .put("threshold", result.key().threshold())
        .put("servers", result.key().servers())
        .put("keyHash", result.key().keyHash())
        .put("dealers", plan.dealers())
        .put("oldEpoch", plan.oldKey().epoch())
        .put("epoch", result.key().epoch())
        .put("cluster", plan.newCluster().fingerprint())
        .put("left", result.share().isEmpty())
        .put("encrypted", result.encrypted());
  }

  private void print(SharedResharing plan, SharedResharing.Result result) {
    shell.say(
        "The key is now held by %s. Each has stored its new key share."
            .formatted(holders(result.key().threshold(), result.key().servers())));
    if (result.share().isEmpty()) {
      shell.say(
          "This server has left, and has erased its key share and TLS key. Destroy its backups.");
      return;
    }
    line(
        "Share",
        result.share().orElseThrow()
            + (result.encrypted() ? " (secret, under a password)" : " (secret, with no password)"));
    line("Key hash", result.key().keyHash());
    line("Epoch", result.key().epoch());
    line("Cluster", plan.newCluster().fingerprint());
    shell.say(
        "Next, start `kegver shared serve`, and give each client the new cluster.conf and shared-public.pem. Then back this folder up, and destroy its old backups.");
  }

  private static String holders(int needed, List<String> names) {
    return "any " + needed + " of " + String.join(", ", names);
  }

  private void line(String label, Object value) {
    NewParty.line(shell, label, value);
  }
}
