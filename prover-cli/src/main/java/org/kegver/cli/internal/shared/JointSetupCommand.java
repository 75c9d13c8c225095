package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.verify.TimeConverter;
import org.kegver.protocols.sibling.JointSetup;
import org.kegver.protocols.sibling.JointSetup.Result;
import org.kegver.protocols.sibling.JointSetup.Signer;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "setup",
    description = {
      "Make a CA's parameters together with a witness, so that nobody ever has their trapdoor.",
      "The CA and the witness each run it, with the same --ca, --name, dates and sizes."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared setup --dir ca --ca ca --name \"Example CA\" --out params-2027",
      "  kegver shared setup --dir witness --ca ca --name \"Example CA\" --out seen-2027"
    })
final class JointSetupCommand extends ShellCommand {
  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--ca",
      required = true,
      paramLabel = "PARTY",
      description = "Which of the cluster's two servers is the CA. The other is the witness.")
  String ca;

  @Option(
      names = "--name",
      required = true,
      paramLabel = "NAME",
      description = "The CA's name in the parameters, for people.")
  String name;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new folder for params.pem, the two statements and the CA's ticket-key.pem.")
  Path folder;

  @Option(
      names = "--not-before",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description =
          "When the parameters become valid: a date, or a time with its zone. Default: now.")
  @Nullable Instant notBefore;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How long the parameters are valid from then. Default: ${DEFAULT-VALUE}.")
  int days = 730;

  @Option(
      names = "--group-bits",
      paramLabel = "N",
      description = "The commitment group's size: 2048, 3072 or 4096. Default: ${DEFAULT-VALUE}.")
  int groupBits = 3072;

  @Option(
      names = "--window-factor",
      paramLabel = "N",
      description =
          "About how many primes a user can choose from, 14 to 57. Default: ${DEFAULT-VALUE}.")
  int windowFactor = 57;

  @Mixin MeetingOptions meeting = new MeetingOptions();

  @Option(names = "--json", description = "Print the result as one JSON object.")
  boolean json;

  @Override
  public Integer call() {
    if (Shell.isStream(folder)) {
      throw new InputException("--out must be a folder, as the setup writes several files");
    }
    JointSetup setup =
        new JointSetup(
            party.folder(shell),
            SharedOptions.asTyped(shell, folder),
            new JointSetup.Choices(ca, name, notBefore, days, windowFactor, groupBits),
            new JointSetup.Options(
                meeting.listen, meeting.waiting(), meeting.timeout(), meeting.threads()));
    Result result;
    try (ProgressLine progress = shell.ceremonyProgress()) {
      result = setup.run(shell.clock(), progress::show);
    }
    if (json) {
      shell.out().println(json(result));
    } else {
      print(result);
    }
    return Exit.OK;
  }

  private static Json json(Result result) {
    Parameters parameters = result.parameters();
    return new Json()
        .put("role", result.isCa() ? "ca" : "witness")
        .put("fingerprint", parameters.fingerprint())
        .put("name", parameters.name())
        .put("notBefore", parameters.notBefore().toString())
        .put("notAfter", parameters.notAfter().toString())
        .put("groupBits", parameters.groupBits())
        .put("windowFactor", parameters.windowFactor())
        .put("ca", json(result.ca()))
        .put("witness", json(result.witness()))
        .put("candidates", result.candidates())
        .put("rounds", result.rounds())
        .put("bytesSent", result.bytesSent());
  }

  private static Json json(Signer signer) {
    return new Json()
        .put("name", signer.name())
        .put("certificate", signer.certificate())
        .put("runsStarted", signer.runsStarted());
  }

  private void print(Result result) {
    Parameters parameters = result.parameters();
    say(
        "",
        "Made %s-bit parameters for %s together with %s, after %s. Nobody ever had their trapdoor."
            .formatted(
                parameters.groupBits(),
                Text.quote(parameters.name()),
                (result.isCa() ? result.witness() : result.ca()).name(),
                Text.count(result.candidates(), "candidate")));
    say("Parameters:  ", result.parametersFile().toString());
    say("Statements:  ", result.ca().statementFile() + ", " + result.witness().statementFile());
    result.ticketKeyFile().ifPresent(file -> say("Ticket key:  ", file + " (secret; back it up)"));
    say("Valid:       ", parameters.notBefore() + " to " + parameters.notAfter());
    say("Fingerprint: ", parameters.fingerprint());
    say(
        "Runs:        ",
        "%s has started %s with %s, and %3$s has started %s. Each was a chance to discard a modulus."
            .formatted(
                result.ca().name(),
                result.ca().runsStarted(),
                result.witness().name(),
                result.witness().runsStarted()));
    say(
        "Next:        ",
        result.isCa()
            ? "Give params.pem to your plugins, and then the folder to `kegver install-params`."
            : "Keep these files, and give your certificate to each auditor yourself, for --witness.");
  }

  private void say(String label, String text) {
    TextLayout.paragraph(shell.out(), label, text);
  }
}
