package org.kegver.cli.internal.generator;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Report;
import org.kegver.Ticket;
import org.kegver.cli.internal.generator.Generator.Turn;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.sibling.io.DurableFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code kegver check-generator}. */
@Command(
    name = "check-generator",
    description = {
      "Play the CA, and see whether a generator's keys are bound to their seeds.",
      "Each key gets a folder with params.pem. There the generator writes ask.pem, finds"
          + " ticket.pem, and writes request.pem. Without --ask and --request, this waits while you"
          + " carry the files to a device."
    },
    footer = {
      "",
      "Examples:",
      "  kegver check-generator --out check",
      "  kegver check-generator --out check --ask 'gen ask' --request 'gen request'"
    })
public final class CheckGeneratorCommand extends ShellCommand {
  private static final int MAX_KEYS = 100;

  /** The quickest group to make, and large enough for parameters that last for one check. */
  private static final int GROUP_BITS = 2048;

  private static final int DAYS = 30;

  /** Tests replace this, since a search for safe primes is slow. */
  Function<Shell, GeneratorCheck> setup = CheckGeneratorCommand::newCa;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new folder, for the keys' folders 1, 2 and so on.")
  Path folder;

  @Option(
      names = "--keys",
      paramLabel = "N",
      description = "How many keys to judge, 2 to " + MAX_KEYS + ". Default: ${DEFAULT-VALUE}.")
  int keys = 8;

  @Option(
      names = "--ask",
      paramLabel = "COMMAND",
      description = "Run in each key's folder, to write ask.pem.")
  @Nullable String ask;

  @Option(
      names = "--request",
      paramLabel = "COMMAND",
      description = "Run in each key's folder, to write request.pem.")
  @Nullable String request;

  @Option(names = "--json", description = "Print one JSON object a line.")
  boolean json;

  @Override
  public Integer call() throws IOException {
    OptionValues.requireWithin("--keys", keys, 2, MAX_KEYS);
    Generator generator = generator();
    if (Shell.isStream(folder)) {
      throw new InputException("--out must be a folder, as each key has several files");
    }
    Output.requireNew(Output.secret(shell, folder));

    List<KeyResult> judgements = examine(generator, setup.apply(shell));
    long bound = judgements.stream().filter(KeyResult::isBound).count();
    if (json) {
      judgements.forEach(judgement -> shell.out().println(judgement.json()));
    } else {
      judgements.forEach(this::print);
      summarise(bound);
    }
    return bound == keys ? Exit.OK : Exit.REJECTED;
  }

  private Generator generator() throws IOException {
    if (ask != null && request != null) {
      return new Generator.Program(shell, ask, request);
    }
    if (ask != null || request != null) {
      throw new InputException("--ask and --request go together; for a device, give neither");
    }
    return new Generator.Device(shell, shell.open(Path.of("-")));
  }

  /** Makes a CA whose trapdoor and ticket key stay in memory, so no generator can forge. */
  private static GeneratorCheck newCa(Shell shell) {
    try (ProgressLine progress = shell.progress()) {
      progress.show("Setting up a CA for this check alone");
      Parameters.Created created =
          Parameters.setup("Local CA").groupBits(GROUP_BITS).days(DAYS).clock(shell.clock()).run();
      return new GeneratorCheck(created.parameters(), created.ticketKeyPem(), shell.clock());
    }
  }

  private List<KeyResult> examine(Generator generator, GeneratorCheck check) throws IOException {
    List<Integer> all = IntStream.rangeClosed(1, keys).boxed().toList();
    for (int key : all) {
      DurableFiles.createPrivateFolder(shell.resolve(folderOf(key)));
      Output.open(shell, folderOf(key).resolve(Turn.ASK.given)).write(check.parameters().pem());
    }
    generator.take(Turn.ASK, all.stream().map(this::folderOf).toList());

    List<Integer> answered = new ArrayList<>();
    for (int key : all) {
      Optional<Ticket> ticket = check.answer(key, written(Turn.ASK, key));
      if (ticket.isPresent()) {
        Output.secret(shell, folderOf(key).resolve(Turn.REQUEST.given))
            .write(ticket.orElseThrow().pem());
        answered.add(key);
      }
    }
    generator.take(Turn.REQUEST, answered.stream().map(this::folderOf).toList());

    Map<Integer, byte[]> requests = new HashMap<>();
    answered.forEach(key -> requests.put(key, written(Turn.REQUEST, key)));
    return check.judge(requests);
  }

  private Path folderOf(int key) {
    return folder.resolve(Integer.toString(key));
  }

  private byte[] written(Turn turn, int key) {
    return shell.read(folderOf(key).resolve(turn.written), content -> content);
  }

  private void print(KeyResult judgement) {
    PrintWriter out = shell.out();
    String type = judgement.report().flatMap(Report::keyType).map(t -> " (" + t + ")").orElse("");
    out.println("Key " + judgement.key() + type + ": " + judgement.status());
    if (judgement.isBound()) {
      return;
    }
    TextLayout.paragraph(out, "  ", judgement.reason());
    if (!judgement.sharesPrimeWith().isEmpty()) {
      String lead =
          "It shares a prime with " + (judgement.sharesPrimeWith().size() == 1 ? "key " : "keys ");
      TextLayout.paragraph(
          out,
          "  ",
          judgement.sharesPrimeWith().stream()
              .map(String::valueOf)
              .collect(Collectors.joining(", ", lead, ".")));
    }
    if (judgement.findings().filter(List::isEmpty).isPresent()) {
      out.println("  The checks for known weak keys find nothing wrong with it.");
    }
    judgement.findings().stream()
        .flatMap(List::stream)
        .forEach(finding -> TextLayout.paragraph(out, "  ", finding.toString()));
  }

  private void summarise(long bound) {
    TextLayout.paragraph(
        shell.out(),
        "",
        bound == keys
            ? "PASSED: all %d keys are bound to their seeds. This does not show that the generator keeps them secret, or that it makes its other keys so."
                .formatted(keys)
            : "FAILED: %d of %d keys are not shown to be bound to their seeds."
                .formatted(keys - bound, keys));
  }
}
